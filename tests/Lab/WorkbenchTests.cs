using System.Text;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using IndexSim.Lab.Bench;
using IndexSim.Reports.Documents;
using Microsoft.Playwright;
using static Microsoft.Playwright.Assertions;

namespace IndexSim.Tests;

public sealed class WorkbenchTests(Laboratory lab) : IClassFixture<Laboratory>, IDisposable
{
    private const string Small = """
        'data': { 'rows': 5000 }, 'engines': { 'type': 'rocksdb', 'name': '<b>mine</b>', 'memtableSize': '64KiB' },
        'devices': { 'type': 'simple', 'capacity': '1GB', 'price': 10 }, 'requirements': { 'rate': 100 }
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public async Task A_link_runs_nothing_and_two_runs_can_be_compared()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, Small);
        await Expect(page.Locator("#progress")).ToBeEmptyAsync();
        await Start(page, "run");
        await page.GetByText("Pin it").ClickAsync();

        await page.GetByText("engine <b>mine</b>").ClickAsync();
        ILocator fanout = page.Locator("[id='engines.0.fanout']");
        await fanout.FillAsync("many");
        await fanout.BlurAsync();
        await Expect(fanout).ToHaveAttributeAsync("aria-invalid", "true");
        await fanout.FillAsync("2");
        await fanout.BlurAsync();
        await Expect(page.GetByText("before your last change")).ToBeVisibleAsync();
        await Start(page, "run");
        await Expect(page.GetByText("before your last change")).ToHaveCountAsync(0);
        await page.GetByText("Pin it").ClickAsync();

        string[] command = (await page.Locator(".command").InnerTextAsync()).Split(' ');
        JsonNode printed = JsonNode.Parse(
            Shell.Run(["run", _shell.Scenario(Small), .. command[3..], "-f", "json"]).Out
        )!;
        string writeAmp = Figure.Number((double)printed["results"]![0]!["metrics"]!["writeAmp"]!);
        await Expect(page.Locator("#pinned tbody tr").Nth(1)).ToContainTextAsync(writeAmp);
        await Expect(page.Locator("#pinned tbody td").First).ToHaveTextAsync("<b>mine</b> on simple");
        await page.GetByText("The report, with its charts").ClickAsync();
        await Expect(page.FrameLocator("iframe").Locator("svg").First).ToBeVisibleAsync();
        await page.GoBackAsync();
        await Expect(fanout).ToHaveValueAsync("many");
        Assert.Empty(browser.Problems);
    }

    [Theory]
    [InlineData("size", "Recommended: number 1")]
    [InlineData("forecast", "It meets the requirements")]
    [InlineData("tune for the least readsPerOp", "What to change")]
    public async Task Each_decision_runs_from_it(string question, string answer)
    {
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, Small);
        await Start(page, question);
        await Expect(page.Locator("#result")).ToContainTextAsync(answer);
    }

    [Fact]
    public async Task An_edit_is_kept_in_the_address_and_its_mistake_is_named()
    {
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, Small);
        await page.GetByLabel("Scenario", new() { Exact = true }).FillAsync("{\n\"dta\": {} }");
        await Expect(page.Locator("#problems")).ToContainTextAsync("scenario.json:2");
        await page.ReloadAsync();
        await Expect(page.Locator("textarea")).ToHaveValueAsync("{\n\"dta\": {} }");
    }

    [Theory]
    [InlineData("'engines': 'paged-array'", "There is no engine called")]
    [InlineData("'plugin': 'PagedArray.dll'", "plugin")]
    [InlineData("'data': { 'rows': '10B' }, 'run': { 'scale': 1 }", "past the limit")]
    public async Task A_plug_in_or_a_run_that_is_too_large_is_refused(string body, string cause)
    {
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, body, isUsable: false);
        await page.GetByRole(AriaRole.Button, new() { Name = "Start" }).ClickAsync();
        await Expect(page.Locator("#progress")).ToContainTextAsync(cause);
    }

    [Fact]
    public async Task An_edit_outlives_the_server()
    {
        using var own = new Laboratory();
        await using Browser browser = await Browser.Start();
        IPage page = await browser.Visit(new Uri(own.Address, "workbench"));
        await Expect(page.Locator("summary").First).ToBeVisibleAsync();
        own.Stop();
        await Expect(page.GetByText("The laboratory has stopped")).ToBeVisibleAsync();
        await page.Locator("textarea").FillAsync("{ \"name\": \"a + b\" }");
        await Expect(page).ToHaveURLAsync(new Regex("text="));

        await page.GotoAsync(new Uri(lab.Address, new Uri(page.Url).PathAndQuery).AbsoluteUri);
        await Expect(page.Locator("textarea")).ToHaveValueAsync("{ \"name\": \"a + b\" }");
    }

    [Theory]
    [InlineData("'workload': { 'type': 'trace', 'file': 'FILE' }", "calls.csv", "op,key\nput,a\nget,a\n")]
    [InlineData("'devices': 'FILE'", "drive.json", "{ \"type\": \"hdd\" }")]
    public async Task Only_a_dropped_file_can_be_read(string body, string name, string content)
    {
        string outside = _shell.Write(name, content);
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, body.Replace("FILE", outside, StringComparison.Ordinal), isUsable: false);
        await Expect(page.Locator("#problems")).ToContainTextAsync("Only a file that was dropped on the page");

        await page.Locator("textarea").FillAsync(Sim.Json(body.Replace("FILE", name, StringComparison.Ordinal)));
        await Expect(page.Locator("#problems")).Not.ToContainTextAsync(outside);
        await page.Locator("input[type=file]").SetInputFilesAsync(outside);
        await Expect(page.Locator("#dropped")).ToContainTextAsync("name it there");
        await Expect(page.Locator("#problems")).ToBeEmptyAsync();
    }

    [Fact]
    public async Task Dropped_files_are_imported_within_limits()
    {
        static FilePayload Text(string name, string text) =>
            new()
            {
                Name = name,
                MimeType = "text/plain",
                Buffer = Encoding.UTF8.GetBytes(text),
            };
        await using Browser browser = await Browser.Start();
        IPage page = await Open(browser, Small);
        ILocator drop = page.Locator("input[type=file]");

        await drop.SetInputFilesAsync(Text("my.cnf", "[mysqld]\ninnodb_buffer_pool_size = 3G\n"));
        await Expect(page.Locator("textarea")).ToHaveValueAsync(new Regex("innodb_buffer_pool_size"));
        await drop.SetInputFilesAsync(Text("mine.json", "{ \"name\": \"dropped\" }"));
        await Expect(page.Locator("textarea")).ToHaveValueAsync("{ \"name\": \"dropped\" }");
        await drop.SetInputFilesAsync(Enumerable.Range(0, DropFolder.MostFiles).Select(i => Text($"{i}.txt", "x")));
        await Expect(page.Locator("#dropped")).ToContainTextAsync("A page takes 50 files");
    }

    private static async Task Start(IPage page, string question)
    {
        await page.GetByLabel("Command").SelectOptionAsync(question);
        await page.GetByRole(AriaRole.Button, new() { Name = "Start" }).ClickAsync();
        await Expect(page.Locator("#progress")).ToHaveTextAsync("Done.");
    }

    private async Task<IPage> Open(Browser browser, string body, bool isUsable = true)
    {
        IPage page = await browser.Visit(new Uri(lab.Address, new Draft(Sim.Json(body), []).Link()));
        await Expect(page.Locator(isUsable ? "summary" : "textarea").First).ToBeVisibleAsync();
        return page;
    }
}
