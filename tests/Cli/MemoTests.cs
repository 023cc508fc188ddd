using System.Net;
using System.Text;
using System.Text.RegularExpressions;
using Microsoft.Playwright;

namespace IndexSim.Tests;

public sealed class MemoTests : IDisposable
{
    // Each device is a queue that takes 1 ms a request, with more or fewer servers.
    private const string Queues = """
        'data': { 'rows': 10000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'get': 1 } },
        'engines': 'raw', 'run': { 'operations': 20000 },
        'devices': [
          { 'type': 'simple', 'name': 'one', 'latency': '1ms', 'capacity': '200MB', 'price': 100 },
          { 'type': 'simple', 'name': 'tiny', 'latency': '1ms', 'capacity': '10MB', 'price': 150 },
          { 'type': 'simple', 'name': 'four', 'latency': '1ms', 'parallelism': 4, 'capacity': '200MB', 'price': 300 },
          { 'type': 'simple', 'name': 'dear', 'latency': '1ms', 'parallelism': 8, 'capacity': '200MB', 'price': 900 }],
        'requirements': { 'rate': 500, 'rateGrowth': '100%', 'life': '2y', 'latencyP99': '20ms', 'start': '2027-01' },
        'expect': [{ 'metric': 'readsPerOp', 'value': 1, 'within': 0.1, 'role': 'observed', 'simulated': 1.025 }]
        """;

    private const string Untuned = """
        'data': { 'rows': 10000, 'valueSize': 400 }, 'workload': { 'mix': { 'get': 0.5, 'update': 0.5 }, 'clients': 4 },
        'host': { 'memory': '8MiB' }, 'engines': { 'type': 'innodb', 'options': { 'innodb_buffer_pool_size': '3M' } },
        'devices': { 'type': 'simple', 'latency': '1ms', 'parallelism': 8 },
        'run': { 'warmup': 2000, 'operations': 5000 }
        """;

    private const string Jargon = "(?i)p99|latency|miniature|scale|amplif|zipf|twin|candidate|ops/s|cache miss";

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData(
        "size",
        "Buy four .* at 300 USD over 2 years",
        "one .* It cannot keep up.* tiny .* too small.* dear .* would do"
    )]
    [InlineData(
        "forecast",
        @"Move to a faster system before \w+ 2027",
        "four .* lasts throughout.* tiny .* storage is too full"
    )]
    public void A_memo_opens_with_the_decision_and_has_no_jargon(string command, string lead, string alternatives)
    {
        string page = File.ReadAllText(Write(command));
        string text = TextOf(page);
        Assert.Matches($"^ {lead}", text);
        Assert.Matches(alternatives, text);
        Assert.Contains("came within 3% on reads from storage", text, StringComparison.Ordinal);
        Assert.Equal(1, Regex.Count(page, "<svg"));
        Assert.DoesNotMatch(Jargon, text);
    }

    [Fact]
    public void A_tuning_memo_says_what_the_settings_gain_and_what_they_risk()
    {
        string text = TextOf(File.ReadAllText(Write("tune")));
        Assert.Matches(
            @"^ Change \d settings? of innodb, with nothing to buy, to bring requests served up by \d+%",
            text
        );
        Assert.Contains("a crash can lose data", text, StringComparison.Ordinal);
        Assert.DoesNotMatch(Jargon, text);
    }

    [Theory]
    [InlineData("size")]
    [InlineData("forecast")]
    [InlineData("tune")]
    public async Task A_memo_prints_on_one_page_whatever_the_names(string command)
    {
        await using Browser browser = await Browser.Start();
        string name = "<b>" + string.Join(' ', Enumerable.Repeat("Wide Words", 40));
        IPage page = await browser.Open(
            Write(command, "-s", $"name={name}", "-s", $"engines.name={name}", "--sweep", "host.cores=2,4")
        );
        foreach (string paper in new[] { "A4", "Letter" })
        {
            string pdf = Encoding.Latin1.GetString(await page.PdfAsync(new() { Format = paper }));
            Assert.Equal(1, Regex.Count(pdf, @"/Type /Page\b"));
        }

        Assert.Equal(0, await page.Locator("b").CountAsync());
        Assert.Empty(browser.Problems);
    }

    [Theory]
    [InlineData("--report", "memo.html", "name the same file")]
    [InlineData("--output", "memo.html", "name the same file")]
    [InlineData("--shard", "1/2", "takes no --memo")]
    public void A_memo_that_would_be_lost_or_partial_is_refused(string flag, string value, string cause)
    {
        string memo = _shell.PathOf("memo.html");
        (int exit, _, string error) = Shell.Run(
            "size",
            _shell.Scenario(Queues),
            "--memo",
            memo,
            flag,
            value == "memo.html" ? memo : value
        );
        Assert.Equal(2, exit);
        Assert.Contains(cause, error.Replace('\n', ' '), StringComparison.Ordinal);
    }

    private static string TextOf(string page) =>
        WebUtility.HtmlDecode(
            Regex.Replace(page[page.IndexOf("</h1>", StringComparison.Ordinal)..], "(<[^>]*>)+", " ")
        );

    private string Write(string command, params string[] flags)
    {
        string[] question =
            command == "tune"
                ? [_shell.Scenario(Untuned), "--maximise", "throughput", "--risk-durability"]
                : [_shell.Scenario(Queues)];
        (int exit, _, string error) = Shell.Run([command, .. question, "--memo", _shell.PathOf("memo.html"), .. flags]);
        Assert.True(exit == 0, error);
        return _shell.PathOf("memo.html");
    }
}
