using System.Text.Json.Nodes;
using IndexSim.Studies.Fitting;

namespace IndexSim.Tests;

/// <summary>A simulated server with known values stands for the real one, and the fit sees only its figures.</summary>
public sealed class FitTests : IDisposable
{
    private const string Server = """
        'data': { 'rows': 40000, 'valueSize': 200 }, 'host': { 'cache': '1MiB' },
        'workload': { 'mix': { 'get': 1 }, 'rate': 1000 }, 'run': { 'operations': 20000 },
        'engines': { 'type': 'btree-clustered', 'pageSize': 1024 }, 'devices': { 'type': 'simple', 'latency': '100us' }
        """;

    private static readonly string[] Zipf = ["workload.distribution=zipfian", "workload.theta=0.9"];

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void It_finds_the_exponent_that_gave_the_misses()
    {
        JsonNode twin = JsonNode.Parse(File.ReadAllText(Twin(Observed("readsPerOp", Zipf))))!;
        Assert.Equal("zipfian", (string?)twin["workload"]!["distribution"]);
        Assert.InRange((double)twin["workload"]!["theta"]!, 0.86, 0.94);
        Sim.Near((double)twin["expect"]![0]!["value"]!, (double)twin["expect"]![0]!["simulated"]!, 0.05);
    }

    [Theory]
    [InlineData("workload.distribution=zipfian", "workload.theta=0.9")]
    [InlineData("workload.distribution=hotspot", "workload.hotRows=0.25", "workload.hotOperations=0.95")]
    [InlineData("workload.distribution=hotspot", "workload.hotRows=0.01", "workload.hotOperations=0.6")]
    public void The_misses_with_three_times_the_cache_lie_in_the_range(params string[] truth)
    {
        (double low, double high) = MissesAtThreeTimes(Twin(Observed("readsPerOp", truth)));
        Assert.InRange(Sim.Run(Server, [.. truth, "host.cache=3MiB"]).Metric("readsPerOp"), low, high);
    }

    [Fact]
    public void Misses_at_a_second_size_of_cache_narrow_the_range()
    {
        string today = Observed("readsPerOp", Zipf);
        (double low, double high) wide = MissesAtThreeTimes(Twin(today));
        string other = Observed("readsPerOp", [.. Zipf, "host.cache=2560KiB"])
            .Replace("}", ", 'cache': '2560KiB' }", StringComparison.Ordinal);
        (double low, double high) narrow = MissesAtThreeTimes(Twin($"{today}, {other}"));
        Assert.InRange(narrow.high / narrow.low, 1, wide.high / wide.low / 1.5);
        Assert.InRange(Sim.Run(Server, [.. Zipf, "host.cache=3MiB"]).Metric("readsPerOp"), narrow.low, narrow.high);
    }

    [Fact]
    public void It_finds_the_speed_of_the_processor_and_leaves_stated_keys_alone()
    {
        string twin = Twin(Observed("cpuPerOp", [.. Zipf, "host.cpu.speed=0.5"]), "-s", Zipf[0], "-s", Zipf[1]);
        JsonNode fitted = JsonNode.Parse(File.ReadAllText(twin))!;
        Sim.Near(0.5, (double)fitted["host"]!["cpu"]!["speed"]!, 0.05);
        Assert.Equal("0.9", fitted["workload"]!["theta"]!.ToString());
    }

    [Theory]
    [InlineData(5, "host.cores=2", "Even uniform keys miss less")]
    [InlineData(0.1, "workload.distribution=uniform", "there is no skew to move")]
    [InlineData(0.5, "workload.rate=1M", "cannot keep up")]
    public void Where_no_values_fit_it_gives_the_cause_and_keeps_the_old_file(double misses, string fact, string cause)
    {
        string output = _shell.Write("twin.json", "earlier work");
        string scenario = _shell.Scenario(
            FormattableString.Invariant(
                $"{Server}, 'expect': [{{ 'metric': 'readsPerOp', 'value': {misses}, 'within': 0.1 }}]"
            )
        );
        (int exit, string account, _) = Shell.Run("fit", scenario, "--set", fact, "--output", output);
        Assert.Equal(1, exit);
        Assert.Contains(cause, account.Replace('\n', ' '), StringComparison.Ordinal);
        Assert.Equal("earlier work", File.ReadAllText(output));
    }

    [Fact]
    public void A_scenario_that_expects_nothing_is_refused()
    {
        (int exit, _, string error) = Shell.Run("fit", _shell.Scenario(Server));
        Assert.Equal(2, exit);
        Assert.Contains("nothing to fit", error, StringComparison.Ordinal);
    }

    [Fact]
    public void The_account_sets_measured_beside_simulated_and_marks_each_value()
    {
        (_, string scenario, string account) = Shell.Run(
            "fit",
            _shell.Scenario($"{Server}, 'expect': [{Observed("readsPerOp", Zipf)}]")
        );
        Assert.NotNull(JsonNode.Parse(scenario)!["fitted"]);
        Assert.Matches(@"measured +simulated +error\nreadsPerOp", account);
        Assert.Matches(@"host.cache +1 MiB +observed", account);
        Assert.Matches(@"workload.theta +[\d.]+ +inferred", account);
    }

    [Theory]
    [InlineData("uniform", true)]
    [InlineData("recent", false)]
    public void Writes_that_had_to_be_made_uniform_are_doubted_in_every_result(string writes, bool isDoubted)
    {
        string table = $"{{ 'name': 't', 'distribution': 'zipfian', 'writes': {{ 'distribution': '{writes}' }} }}";
        CaseResult result = Sim.Run(
            $$"""
            'data': { 'rows': 100 }, 'engines': 'btree-clustered', 'run': { 'warmup': 0, 'operations': 100 },
            'workload': {
              'type': 'transactions', 'tables': [{{table}}],
              'transactions': [{ 'name': 'one', 'statements': [{ 'do': 'update' }] }] },
            'fitted': [{ 'shape': 'zipfian', 'workload': { 'tables': [{{table}}] } }]
            """
        );
        Assert.Equal(
            isDoubted,
            result.Warnings.Any(one => one.Contains("outside the range", StringComparison.Ordinal))
        );
    }

    [Fact]
    public void A_miniature_twin_states_its_scale_so_that_size_and_forecast_keep_it()
    {
        const string Large = """
            'data': { 'rows': '2M', 'valueSize': 200 }, 'workload': { 'mix': { 'get': 1 }, 'rate': 1000 },
            'engines': 'raw', 'devices': 'simple', 'run': { 'operations': 20000, 'warmup': 0 },
            'expect': [{ 'metric': 'throughput', 'value': 1000, 'within': 0.1 }]
            """;
        FittedScenario fit = FittedScenario.From(_shell.Scenario(Large));
        Assert.Equal(
            fit.Shapes[0].Checks[0].Result.Case.Spec.Scale,
            Study.Parse(fit.Json!).ForForecast().Cases[0].Spec.Scale
        );
        Assert.NotNull(JsonNode.Parse(fit.Json!)!["run"]!["scale"]);
    }

    [Theory]
    [InlineData(4, false)]
    [InlineData(32, true)]
    public void A_miniature_with_many_tables_for_its_cache_has_a_warning(int tables, bool isWarned)
    {
        Study study = Sim.Parse(
            $$"""
            'data': { 'rows': '1B' }, 'host': { 'cache': '4GiB' }, 'engines': 'btree-clustered',
            'run': { 'scale': 2048 },
            'workload': {
              'type': 'transactions', 'copies': {{tables}}, 'tables': [{ 'name': 't' }],
              'transactions': [{ 'name': 'one', 'statements': [{ 'do': 'get' }] }] }
            """
        );
        Assert.Equal(
            isWarned,
            study.Cases[0].Warnings.Any(one => one.Contains("so many indexes", StringComparison.Ordinal))
        );
    }

    [Fact]
    public void A_twin_fits_again_to_the_same_values()
    {
        string twin = Twin(Observed("readsPerOp", Zipf));
        Assert.True(
            JsonNode.DeepEquals(JsonNode.Parse(File.ReadAllText(twin)), JsonNode.Parse(FittedScenario.From(twin).Json!))
        );
    }

    [Fact]
    public void Run_and_size_show_the_range_and_a_saved_result_keeps_it()
    {
        string twin = Twin(Observed("readsPerOp", Zipf));
        string saved = _shell.PathOf("result.json");
        Assert.Contains("Range: the skew was inferred", Shell.Run("run", twin).Out, StringComparison.Ordinal);
        Assert.Contains(
            "Range: ",
            Shell.Run("size", twin, "-s", "requirements.rate=1000").Out,
            StringComparison.Ordinal
        );

        Assert.Equal(0, Shell.Run("run", twin, "--format", "json", "--output", saved).Exit);
        Assert.Contains("Range: ", Shell.Run("report", saved).Out, StringComparison.Ordinal);
        Assert.Equal(Shell.Run("run", twin, "--format", "csv").Out, Shell.Run("run", saved, "--format", "csv").Out);
        Assert.Contains("zipfian, hot spot", Shell.Run("run", saved).Out.Replace('\n', ' '), StringComparison.Ordinal);
    }

    private static string Observed(string metric, string[] truth)
    {
        string value = FormattableString.Invariant($"{Sim.Run(Server, truth).Metric(metric)}");
        return $"{{ 'metric': '{metric}', 'value': {value}, 'within': 0.1, 'role': 'observed' }}";
    }

    // The observed figures are of another cache, and must not fail this run.
    private static (double Low, double High) MissesAtThreeTimes(string twin)
    {
        (int exit, string output, _) = Shell.Run("run", twin, "--set", "host.cache=3MiB", "--format", "json");
        Assert.Equal(0, exit);
        JsonNode range = JsonNode.Parse(output)!["results"]![0]!["range"]!;
        return ((double)range["low"]!["readsPerOp"]!, (double)range["high"]!["readsPerOp"]!);
    }

    private string Twin(string expectations, params string[] flags)
    {
        string twin = _shell.PathOf("twin.json");
        (int exit, string account, string error) = Shell.Run([
            "fit",
            _shell.Scenario($"{Server}, 'expect': [{expectations}]"),
            "-o",
            twin,
            .. flags,
        ]);
        Assert.True(exit == 0, account + error);
        return twin;
    }
}
