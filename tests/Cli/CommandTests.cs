using System.Text;
using System.Text.Json.Nodes;

namespace IndexSim.Tests;

public sealed class CommandTests : IDisposable
{
    private const string Small = "'data': { 'rows': 2000 }, 'run': { 'warmup': 500, 'operations': 2000 }";
    private const string Comparison =
        Small
        + """
            , 'workload': { 'type': 'ycsb-a' }, 'devices': ['hdd', 'sata-ssd', 'nvme-ssd'],
            'engines': ['btree-clustered', 'btree-nonclustered', 'lsm-leveled', 'lsm-tiered', 'index-log'],
            'sweep': { 'engines.memtableSize': ['64KiB', '128KiB'] }
            """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void One_seed_gives_one_result_with_any_number_of_jobs_and_when_run_again_from_the_result()
    {
        string scenario = _shell.Scenario(Comparison);
        string result = Shell.Run("run", scenario, "--format", "json", "--jobs", "1").Out;

        JsonNode json = JsonNode.Parse(result)!;
        string resolved = _shell.Write("again.json", json["scenario"]!.ToJsonString());
        JsonNode reseeded = JsonNode.Parse(Shell.Run("run", scenario, "-f", "json", "--set", "seed=2").Out)!;

        Assert.Equal(30, json["results"]!.AsArray().Count);
        Assert.Equal(result, Shell.Run("run", scenario, "--format", "json", "--jobs", "4").Out);
        Assert.Equal(result, Shell.Run("run", resolved, "--format", "json").Out);
        Assert.NotEqual(json["results"]!.ToJsonString(), reseeded["results"]!.ToJsonString());
    }

    [Fact]
    public void Every_YCSB_workload_runs_on_every_model_and_device()
    {
        IReadOnlyList<CaseResult> results = Study
            .Load("ycsb", ["data.rows=1000", "run.scale=1", "run.warmup=0", "run.operations=200"])
            .Run(cancellation: TestContext.Current.CancellationToken)
            .Results;

        Assert.Equal(6 * 5 * 3, results.Count(result => result["throughput"] > 0));
    }

    [Fact]
    public void The_table_fits_80_columns()
    {
        (int exit, string table, _) = Shell.Run("run", _shell.Scenario(Comparison));

        Assert.Equal(0, exit);
        Assert.Matches(@"btree-nonclustered +sata-ssd +64KiB +[\d.]+k", table);
        Assert.All(table.Split('\n'), line => Assert.InRange(line.Length, 0, 80));
    }

    [Theory]
    [InlineData("table", "=[red]a|b<i>")]
    [InlineData("csv", "\n'=[red]a|b<i>,")]
    [InlineData("markdown", @"| =\[red\]a\|b\<i\> |")]
    public void A_name_stays_text(string format, string written)
    {
        string scenario = _shell.Scenario(Small + ", 'engines': { 'type': 'raw', 'name': '=[red]a|b<i>' }");

        Assert.Contains(written, Shell.Run("run", scenario, "--format", format).Out);
    }

    [Theory]
    [InlineData("'expect': { 'metric': 'walAmp', 'min': 1 }", 0)]
    [InlineData("'expect': { 'metric': 'walAmp', 'max': 1 }", 1)]
    [InlineData("'expect': { 'metric': 'walAmp', 'max': 1, 'knownMiss': 'records have headers' }", 0)]
    [InlineData("'expect': { 'metric': 'noSuchMetric', 'min': 0 }", 1)]
    [InlineData("'expect': 3", 2)]
    public void Expectations_decide_the_exit_code(string expect, int exit)
    {
        string scenario = _shell.Scenario($"{Small}, {expect}");

        Assert.Equal((exit, exit), (Shell.Run("run", scenario).Exit, Shell.Run("validate", scenario).Exit));
    }

    [Fact]
    public void A_run_in_which_no_case_finishes_fails()
    {
        string[] tooSmall = ["--set", "data.valueSize=4KiB", "--set", "devices.capacity=1MiB"];

        Assert.Equal(1, Shell.Run(["run", _shell.Scenario(Small), .. tooSmall]).Exit);
    }

    [Theory]
    [InlineData("run quick-strat", "Did you mean \"quick-start\"?")]
    [InlineData("run quick-start --format xml", "no format")]
    [InlineData("run quick-start --jobs 0", "--jobs")]
    [InlineData("run quick-start --colour", "colour")]
    [InlineData("run quick-start --set host.cache", "path=value")]
    [InlineData("run quick-start --output no/such/folder/out.json", "does not exist")]
    [InlineData("list lsm-levled", "Did you mean \"lsm-leveled\"?")]
    [InlineData("fly", "fly")]
    public void Bad_arguments_exit_with_2(string command, string message)
    {
        (int exit, string output, string error) = Shell.Run(command.Split(' '));

        Assert.Equal((2, ""), (exit, output));
        Assert.Contains(message, error);
    }

    [Fact]
    public void An_interrupted_run_exits_with_130_and_leaves_the_old_output()
    {
        string output = _shell.Write("out.json", "old");

        Assert.Equal(
            130,
            Shell.Run(new CancellationToken(canceled: true), "run", "quick-start", "--output", output).Exit
        );
        Assert.Equal("old", File.ReadAllText(output));
    }

    [Theory]
    [InlineData("starter")]
    [InlineData("index-log")]
    [InlineData("sata-ssd")]
    [InlineData("ycsb-e")]
    public void What_new_prints_passes_check(string name) =>
        Assert.Equal(0, Shell.Run("check", _shell.Write("new.json", Shell.Run("new", name).Out)).Exit);

    [Fact]
    public void A_file_saved_by_PowerShell_reads_like_a_clean_one()
    {
        string clean = Shell.Run("check", _shell.Scenario("'data': { 'keySize': 8 }"), "--format", "json").Out;
        File.WriteAllText(
            _shell.PathOf("wide.json"),
            "// mine\r\n{ \"Data\": { \"key_size\": \"8 B\", }, }\r\n",
            Encoding.Unicode
        );

        Assert.Equal(clean, Shell.Run("check", _shell.PathOf("wide.json"), "--format", "json").Out);
    }

    [Fact]
    public void The_family_has_every_engine_and_each_is_explained()
    {
        Study family = Study.Load(
            "family",
            ["data.rows=4000", "host.cache=256KiB", "run.scale=2", "run.warmup=8000", "run.operations=4000"]
        );

        IEnumerable<string> engines = new Registry()
            .Components.Where(one => one.Kind == ComponentKind.Engine && one.Name != "raw")
            .Select(one => one.Name);
        HashSet<string> amplifications = [Formula.ReadAmp, Formula.WriteAmp, Formula.SpaceAmp, Formula.CacheAmp];

        Assert.Equal(engines.Order(), family.Cases.Select(one => one.Engine).Order());
        Assert.All(Explainer.Run(family, new RunOptions { Jobs = 2 }), explanation =>
        {
            IEnumerable<Formula> worked = explanation.Formulas.Where(formula => double.IsFinite(formula.Value));
            Assert.Superset(amplifications, worked.Select(formula => formula.Topic).ToHashSet());
        });
    }
}
