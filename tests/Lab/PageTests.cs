using System.Text.Json.Nodes;
using Deque.AxeCore.Commons;
using Deque.AxeCore.Playwright;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using Microsoft.Playwright;
using static Microsoft.Playwright.Assertions;

namespace IndexSim.Tests;

/// <summary>Drives each view of the laboratory in Chromium, and checks it against the command that it shows.</summary>
public sealed class PageTests(Laboratory lab) : IClassFixture<Laboratory>
{
    // Set it to a folder to get a picture of each view.
    private const string Screenshots = "INDEXSIM_SCREENSHOTS";

    private const string Story =
        "structures?calls=put 7,put 30,put 2,put 19,put 11,put 25,put 4,put 33,put 7,put 15,pu"
        + "t 21,delete 2,put 9,put 38,put 30,put 1,put 27,put 13,put 22,put 5,put 36,get 4";

    [Theory]
    [InlineData("", ".cards")]
    [InlineData("lessons/fanout?prediction=1", ".output table")]
    [InlineData(Story, ".box")]
    [InlineData("workbench?example=starter", "summary")]
    [InlineData("experiments/five-minute", "text=All the simulations are in")]
    [InlineData("experiments/lsm-costs", "text=All the simulations are in")]
    [InlineData("experiments/stalls", "text=All the simulations are in")]
    [InlineData("experiments/flash", "text=All the simulations are in")]
    public async Task A_view_is_accessible_and_fits_a_projector_and_a_phone(string view, string ready)
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(lab.Address, view));
        await Expect(page.Locator(ready).First).ToBeVisibleAsync();
        foreach ((int width, ColorScheme scheme) in new[] { (1280, ColorScheme.Light), (375, ColorScheme.Dark) })
        {
            await page.SetViewportSizeAsync(width, 800);
            await page.EmulateMediaAsync(new() { ColorScheme = scheme });
            if (Environment.GetEnvironmentVariable(Screenshots) is { } folder)
            {
                string name = view.Split('?')[0].Replace('/', '-');
                await page.ScreenshotAsync(
                    new() { Path = Path.Combine(folder, $"{width}-{name}.png"), FullPage = true }
                );
            }

            AxeResult axe = await page.RunAxe(new AxeRunOptions { ResultTypes = [ResultType.Violations] });
            Assert.Empty(
                axe.Violations.Where(one => one.Impact is "serious" or "critical")
                    .Select(one => $"{one.Id}: {one.Nodes[0].Html}")
            );
            Assert.InRange(await page.EvaluateAsync<int>("document.documentElement.scrollWidth"), 0, width);
        }

        Assert.Empty(browser.Problems);
    }

    [Fact]
    public async Task The_five_minute_rule_follows_its_sliders_and_Back_undoes_a_move()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(lab.Address, "experiments/five-minute?ram=10"));
        await page.GetByLabel("Price of a GiB of RAM").PressAsync("ArrowRight");
        await Expect(page).ToHaveURLAsync(new Uri(lab.Address, "experiments/five-minute?ram=20").ToString());
        JsonNode printed = await Printed(page);

        await Expect(page.Locator(".readout dd").Nth(0))
            .ToHaveTextAsync(Figure.Time((double)printed["breakEvenSeconds"]!));
        await Expect(page.Locator(".readout dd").Nth(1))
            .ToHaveTextAsync(Figure.Bytes((double)printed["cheapestCache"]!));
        await Expect(page.Locator("tbody td:nth-child(5)"))
            .ToHaveTextAsync(printed["caches"]!.AsArray().Select(cache => Figure.Number((double)cache!["cost"]!)));
        await page.GoBackAsync();
        await Expect(page.GetByLabel("Price of a GiB of RAM")).ToHaveAttributeAsync("aria-valuetext", "10");
    }

    [Fact]
    public async Task The_LSM_costs_are_those_of_explain()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(lab.Address, "experiments/lsm-costs?fanout=4&runs=2&monkey=on"));
        JsonArray formulas = (await Printed(page)).AsArray();
        double Of(string topic, string side) => (double)formulas.Single(one => (string?)one!["topic"] == topic)![side]!;

        await Expect(page.Locator(".readout dd"))
            .ToHaveTextAsync([
                Figure.Number(Of(Formula.WriteAmp, "value")),
                Figure.Number(Of(Formula.WriteAmp, "simulated")),
                Figure.Short(Of(Formula.AbsentReads, "value")),
                Figure.Short(Of(Formula.AbsentReads, "simulated")),
            ]);
        IDownload saved = await page.RunAndWaitForDownloadAsync(() => page.GetByText("Save CSV").ClickAsync());
        Assert.StartsWith(
            "fanout,writeAmpByFormula",
            await File.ReadAllTextAsync(await saved.PathAsync(), TestContext.Current.CancellationToken),
            StringComparison.Ordinal
        );
    }

    [Theory]
    [InlineData("stalls?rate=10000&files=5", 3, 1, "latencyP99")]
    [InlineData("stalls?rate=1e9&files=../4", 0, 0, "throughput")]
    [InlineData("flash?raw=1.28TB&pass=12", 1, 3, "flashAmp")]
    public async Task A_figure_is_that_of_run(string view, int place, int result, string metric)
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(lab.Address, $"experiments/{view}"));
        double figure = (double)(await Printed(page))["results"]![result]!["metrics"]![metric]!;
        await Expect(page.Locator(".readout dd").Nth(place))
            .ToHaveTextAsync(Figure.Of(Metric.Find(metric)!.Unit, figure));
    }

    [Fact]
    public async Task A_lesson_shows_nothing_before_the_prediction_and_hides_its_answer()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(lab.Address, "lessons/index-log"));
        await page.Locator(".term").First.FocusAsync();
        await Expect(page.GetByRole(AriaRole.Tooltip)).ToContainTextAsync("One piece of a log");
        await Expect(page.Locator(".output")).ToHaveCountAsync(0);

        await page.GetByText("about 6 times").PressAsync("Enter");
        await Expect(page.GetByRole(AriaRole.Status)).ToContainTextAsync("You are right");
        double writeAmp = (double)(await Printed(page))["results"]![0]!["metrics"]!["writeAmp"]!;
        await Expect(page.Locator(".output").First).ToContainTextAsync(Figure.Number(writeAmp));
        await Expect(page.GetByText("It matters when")).ToBeHiddenAsync();
        await page.GetByText("Show the answer").ClickAsync();
        await Expect(page.GetByText("It matters when")).ToBeVisibleAsync();
    }

    [Fact]
    public async Task Structures_take_typed_calls_rewind_and_outlive_the_server()
    {
        using var own = new Laboratory();
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(own.Address, "structures"));
        async Task Type(string calls)
        {
            await page.GetByLabel("Calls", new() { Exact = true }).FillAsync(calls);
            await page.GetByText("Make them").ClickAsync();
        }

        await Type("<b>put</b> 1");
        await Expect(page.Locator("#trouble")).ToContainTextAsync("\"<b>put</b> 1\" is not a call");
        await Type("put 7, put 9, delete 7, get 7");
        await Expect(page.GetByText("It found nothing")).ToHaveCountAsync(3);
        IEnumerable<string> written = (await Printed(page))
            .AsArray()
            .Select(one => Figure.Whole((double)one!["bytesWritten"]!));
        await Expect(page.Locator("tbody tr:last-child td:last-child")).ToHaveTextAsync(written);
        await page.GetByText("Step back").ClickAsync();
        await Expect(page.GetByRole(AriaRole.Status)).ToHaveTextAsync("Call 3 of 4: delete 7");

        await page.GetByText("Play a stream").ClickAsync();
        await Expect(page.GetByRole(AriaRole.Status)).Not.ToContainTextAsync("of 4");
        await page.GetByText("Pause").ClickAsync();
        await Expect(page.GetByText("Play a stream")).ToBeVisibleAsync();
        await page.GetByLabel("Calls made").FillAsync("3");
        await Expect(page.GetByRole(AriaRole.Status)).ToContainTextAsync("Call 3 of");

        Assert.Equal(0, own.Stop());
        await Expect(page.GetByText("The laboratory has stopped")).ToBeVisibleAsync();
        await page.GotoAsync(new Uri(lab.Address, new Uri(page.Url).PathAndQuery).ToString());
        await Expect(page.GetByRole(AriaRole.Status)).ToContainTextAsync(": delete 7");
    }

    // What the first command on the page prints.
    private static async Task<JsonNode> Printed(IPage page)
    {
        string command = await page.Locator(".command").First.InnerTextAsync();
        return JsonNode.Parse(Shell.Run([.. command.Split(' ').Skip(1), "-f", "json"]).Out)!;
    }
}
