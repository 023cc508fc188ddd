using System.Xml.Linq;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;

namespace IndexSim.Tests;

public sealed class ReportTests : IDisposable
{
    internal const string Small =
        "'data': { 'rows': 2000 }, 'host': { 'cache': '128KiB' }, 'run': { 'warmup': 500, 'operations': 2000 }";

    // The raw engine on these does 1,000 and 250 operations a second.
    private const string Queues = """
        'data': { 'rows': 2000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'get': 1 } },
        'engines': 'raw', 'run': { 'operations': 4000 },
        'devices': [{ 'type': 'simple', 'name': 'slow', 'latency': '4ms', 'price': 1 },
                    { 'type': 'simple', 'name': 'fast', 'latency': '1ms', 'price': 9 }]
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData(
        "run",
        Small
            + ", 'engines': ['btree-clustered', 'lsm-leveled'], 'phases': [{ 'name': 'a' }, { 'name': "
            + "'b' }], 'expect': [{ 'metric': 'spaceAmp', 'max': 0.1, 'knownMiss': 'why' }]",
        "findings comparison likely-errors expectations amplification latency timelines shape"
    )]
    [InlineData(
        "run",
        "'data': { 'rows': 2000 }, 'engines': 'btree-clustered', 'run': { 'mode': 'count', 'operations': "
            + "2000 }, 'sweep': { 'host.cache': ['128KiB', '256KiB', '1MiB'] }",
        "findings sweep comparison likely-errors amplification timelines shape"
    )]
    [InlineData(
        "run",
        "'data': { 'rows': 2000 }, 'workload': { 'mix': { 'insert': 1 } }, 'engines': { 'type': "
            + "'btree-clustered', 'wal': false }, "
            + "'devices': { 'type': 'simple', 'capacity': '8MB' }, 'run': { 'warmup': 200000 }",
        "findings comparison"
    )]
    [InlineData(
        "size",
        Queues + ", 'requirements': { 'rate': 500 }",
        "findings candidates likely-errors amplification latency timelines"
    )]
    public void A_saved_result_gives_the_same_page_with_the_sections_that_apply(
        string command,
        string body,
        string sections
    )
    {
        Shell.Run(
            command,
            _shell.Scenario(body),
            "--output",
            _shell.PathOf("result.json"),
            "--report",
            _shell.PathOf("report.html")
        );
        string page = File.ReadAllText(_shell.PathOf("report.html"));

        Assert.Equal(page, Shell.Run("report", _shell.PathOf("result.json")).Out);
        Assert.Equal(
            sections.Split(' '),
            Parse(page)
                .Descendants("section")
                .Select(section => (string)section.Attribute("id")!)
                .Where(id => id != "warnings")
        );
        Assert.DoesNotMatch(
            @"\bNaN\b|Infinity|exception",
            string.Concat(Parse(page).DescendantNodes().OfType<XText>())
        );
    }

    [Fact]
    public void Merged_shards_give_the_page_of_one_run()
    {
        string scenario = _shell.Scenario(Queues);
        Shell.Run("run", scenario, "--report", _shell.PathOf("whole.html"));
        Shell.Run("run", scenario, "--shard", "1/2", "--output", _shell.PathOf("1.json"));
        Shell.Run("run", scenario, "--shard", "2/2", "--output", _shell.PathOf("2.json"));
        Shell.Run("merge", _shell.PathOf("1.json"), _shell.PathOf("2.json"), "--report", _shell.PathOf("merged.html"));

        Assert.Equal(File.ReadAllText(_shell.PathOf("whole.html")), File.ReadAllText(_shell.PathOf("merged.html")));
        Assert.Contains(
            "only shard 1 of 2",
            Shell.Run("report", _shell.PathOf("1.json")).Out,
            StringComparison.Ordinal
        );
    }

    [Theory]
    [InlineData(
        "workload.clients=1",
        "fast has the highest throughput, 1000 ops/s. Next, slow has 250 ops/s (0.25× as much)."
    )]
    [InlineData("workload.clients=1", "The devices are level on read amplification")]
    [InlineData("workload.rate=500", "Overloaded, and so not ranked: raw, slow.")]
    [InlineData("sweep.workload.clients=[1,2]", "The highest throughput, of 2 comparisons: fast in 2 (by 4.00×).")]
    public void Findings_say_who_wins_by_how_much(string setting, string finding) =>
        Assert.Contains(
            finding,
            ReportPage.Of(Sim.Parse(Queues, setting).Run(cancellation: TestContext.Current.CancellationToken)),
            StringComparison.Ordinal
        );

    [Fact]
    public void A_large_sweep_is_capped_and_says_so()
    {
        Study study = Sim.Parse(
            Queues,
            "sweep.workload.clients=1..40",
            "sweep.seed=1..4",
            "run.operations=100",
            "run.warmup=0",
            "data.rows=100"
        );
        string page = ReportPage.Of(study.Run(cancellation: TestContext.Current.CancellationToken));

        Assert.Contains("Only the first 300 of 320 rows", page, StringComparison.Ordinal);
        Assert.Contains("Only the first 60 of 320 results", page, StringComparison.Ordinal);
        Assert.Contains("Only the first 35 of 80 curves", page, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("host.cache", "512MiB 1GiB 2GiB", true, 0.5)]
    [InlineData("data.rows", "500M 1B 1500M", false, 0.5)]
    [InlineData("data.valueSize", "100 200B 500", true, 0.43)]
    [InlineData("run.duration", "30s 1min 90s", false, 0.5)]
    [InlineData("engines.cachePolicy", "lru clock midpoint", false, 0.5)]
    public void Swept_values_are_placed_by_what_they_mean(string path, string list, bool isLog, double middle)
    {
        string[] values = list.Split(' ');
        var axis = new SweepAxis(path, values);

        Assert.Equal(isLog, axis.IsLog);
        Assert.Equal(middle, (axis[values[1]] - axis[values[0]]) / (axis[values[2]] - axis[values[0]]), 2);
    }

    [Theory]
    [InlineData("nowhere/report.html", "Its folder does not exist")]
    [InlineData("scenario.json", "would overwrite the input")]
    [InlineData("out.json", "name the same file")]
    public void A_report_that_cannot_be_written_is_refused_and_leaves_nothing_behind(string report, string message)
    {
        (int exit, _, string error) = Shell.Run(
            "run",
            _shell.Scenario(Queues),
            "--output",
            _shell.PathOf("out.json"),
            "--report",
            _shell.PathOf(report)
        );

        Assert.Equal(2, exit);
        Assert.Contains(message, error, StringComparison.Ordinal);
        Assert.Equal([_shell.PathOf("scenario.json")], Directory.GetFiles(_shell.PathOf("")));
    }

    [Fact]
    public void A_scenario_is_told_from_a_result()
    {
        (int exit, _, string error) = Shell.Run("report", _shell.Scenario(Queues));

        Assert.Equal(2, exit);
        Assert.Contains("This is a scenario", error, StringComparison.Ordinal);
    }

    private static XElement Parse(string page) =>
        XElement.Parse(page[page.IndexOf("<html", StringComparison.Ordinal)..]);
}
