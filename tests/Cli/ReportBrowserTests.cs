using System.Text.Json.Nodes;
using Microsoft.Playwright;

namespace IndexSim.Tests;

public sealed class ReportBrowserTests : IDisposable
{
    private const string Markup = "</text></svg><script>throw 1</script>&amp;x^{2}";
    private const string Image = "\"><img src=a.png onerror=b>";

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public async Task A_report_shows_its_charts_offline_with_no_errors_and_names_stay_text()
    {
        JsonNode scenario = JsonNode.Parse(
            Sim.Json($"{ReportTests.Small}, 'sweep': {{ 'workload.clients': [1, 4, 16] }}")
        )!;
        scenario["name"] = $"</title>{Markup}";
        scenario["description"] = Image;
        scenario["engines"] = new JsonArray(
            new JsonObject { ["type"] = "btree-clustered", ["name"] = Markup },
            new JsonObject { ["type"] = "lsm-leveled", ["name"] = Image }
        );
        string file = _shell.Write("names.json", scenario.ToJsonString());
        Assert.Equal(0, Shell.Run("run", file, "--report", _shell.PathOf("report.html")).Exit);

        await using Browser browser = await Browser.Start();
        IPage page = await browser.Open(_shell.PathOf("report.html"));

        Assert.Equal($"</title>{Markup}", await page.TitleAsync());
        Assert.Equal(0, await page.Locator("script, img").CountAsync());
        foreach (string section in new[] { "sweep", "amplification", "latency", "timelines" })
        {
            ILocator chart = page.Locator($"#{section} svg").First;
            Assert.True(
                await chart.EvaluateAsync<bool>(
                    "svg => svg.getBoundingClientRect().height > 100 && svg.querySelectorAll('text').length > 5"
                ),
                section
            );
            string text = (await chart.TextContentAsync())!.Replace("\u200B", "", StringComparison.Ordinal);
            Assert.Contains(Markup, text, StringComparison.Ordinal);
            Assert.Contains(Image, text, StringComparison.Ordinal);
        }

        IDownload saved = await page.RunAndWaitForDownloadAsync(() =>
            page.Locator("#amplification").GetByText("Save SVG").Last.ClickAsync()
        );
        await saved.SaveAsAsync(_shell.PathOf(saved.SuggestedFilename));
        IPage alone = await browser.Open(_shell.PathOf("bytes-written-by-cause.svg"));

        Assert.True(
            await alone.EvaluateAsync<bool>(
                "document.documentElement instanceof SVGSVGElement && !document.querySelector('parsererror')"
            )
        );
        Assert.Empty(browser.Problems);
    }

    [Fact]
    public async Task The_browser_notices_errors_and_requests()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Open(
            _shell.Write("broken.html", "<script>throw new Error('broken')</script><img src='missing.png'>")
        );
        await page.TitleAsync();

        Assert.Contains(browser.Problems, problem =>
            problem.StartsWith("error: Error: broken", StringComparison.Ordinal)
        );
        Assert.Contains(browser.Problems, problem => problem.StartsWith("request: ", StringComparison.Ordinal));
    }
}
