using System.Text.Json.Nodes;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Tests;

public class ReadingTests
{
    [Theory]
    [InlineData("64 mib", Unit.Bytes, 67108864)]
    [InlineData("64M", Unit.Bytes, 67108864)]
    [InlineData("1.92TB", Unit.Bytes, 1.92e12)]
    [InlineData("400B", Unit.Bytes, 400)]
    [InlineData("8B", Unit.Count, 8e9)]
    [InlineData("1,000,000", Unit.Count, 1e6)]
    [InlineData("5e5", Unit.Count, 5e5)]
    [InlineData("500MB/s", Unit.BytesPerSecond, 5e8)]
    [InlineData("95%", Unit.Share, 0.95)]
    [InlineData("5ms", Unit.Any, 0.005)]
    public void Quantities_are_read_with_their_units(string text, Unit unit, double value) =>
        Assert.Equal(value, Quantity.Read(text, unit));

    [Theory]
    [InlineData("80µs", 80e-6)]
    [InlineData("1h30m", 5400)]
    [InlineData("5 years", 157_680_000)]
    [InlineData("7.4ms", 0.0074)]
    public void Times_are_read_with_their_units(string text, double seconds) =>
        Assert.Equal(seconds, Quantity.ReadDuration(text).Seconds);

    [Theory]
    [InlineData("'engines': [{ 'type': 'lsm-leveled', 'fanuot': 4 }]", "engines[0].fanuot", "Did you mean \"fanout\"?")]
    [InlineData("'engines': ['lsm-levled']", "engines[0].type", "Did you mean \"lsm-leveled\"?")]
    [InlineData("'engines': [{ 'type': 'btree-clustered', 'fanout': 4 }]", "engines[0].fanout", "or lsm-leveled or")]
    [InlineData("'engines': ['raw', 'raw']", "engines[1]", "a \"name\" of its own")]
    [InlineData("'rows': 5", "rows", "belongs under \"data\"")]
    [InlineData("'data': { 'rows': 5, 'Rows': 6 }", "data.Rows", "given twice")]
    [InlineData("'data': { 'rows': -5 }", "data.rows", "least allowed is 1")]
    [InlineData("'data': { 'rows': '1,5M' }", "data.rows", "only separate thousands")]
    [InlineData("'data': { 'rows': 1e400 }", "data.rows", "too large")]
    [InlineData("'data': { 'compressesTo': 50 }", "data.compressesTo", "write \"50%\"")]
    [InlineData("'host': { 'cache': ['1GiB', '2GiB'] }", "host.cache", "under \"sweep\"")]
    [InlineData("'host': { 'cache': '2GiB', 'memory': '1GiB' }", "host.cache", "does not fit")]
    [InlineData("'run': { 'duration': 60 }", "run.duration", "needs a unit")]
    [InlineData("'run': { 'duration': '1h', 'mode': 'count' }", "run.duration", "no clock")]
    [InlineData("'data': { 'rows': '8B' }, 'run': { 'scale': 1 }", "run.scale", "past the limit")]
    [InlineData(
        "'devices': [{ 'type': 'sata-ssd', 'sequentialRead': '600Mb/s' }]",
        "devices[0].sequentialRead",
        "bits"
    )]
    [InlineData(
        "'devices': [{ 'type': 'sata-ssd', 'capacity': '1GiB', 'rawCapacity': '1GiB' }]",
        "devices[0].rawCapacity",
        "leaves GC no room"
    )]
    [InlineData("'sweep': { 'engines.fanuot': [4] }", "engines.fanuot", "Did you mean \"fanout\"?")]
    [InlineData(
        "'expect': [{ 'metric': 'writeAmp', 'min': 1, 'engine': 'lsm-level' }]",
        "expect[0].engine",
        "Did you mean \"lsm-leveled\"?"
    )]
    public void Bad_input_names_the_line_the_path_and_a_remedy(string body, string path, string advice)
    {
        InputProblem problem = Assert.Single(Assert.Throws<InputException>(() => Sim.Parse($"\n\n{body}")).Problems);

        Assert.Equal(("test.json:3", path), (problem.Origin.ToString(), problem.Path));
        Assert.Contains(advice, problem.Message);
    }

    [Fact]
    public void All_problems_are_reported_at_once()
    {
        const string Body = "'run': 1,\n'data': { 'x': 1 },\n'devices': 'floppy'";

        InputException refusal = Assert.Throws<InputException>(() => Sim.Parse(Body));

        Assert.Equal([1, 2, 3], refusal.Problems.Select(problem => problem.Origin.Line));
    }

    [Fact]
    public void Broken_JSON_names_its_line() =>
        Assert.Equal(
            2,
            Assert.Single(Assert.Throws<InputException>(() => Sim.Parse("'seed': 1\n'name': 'x'")).Problems).Origin.Line
        );

    [Fact]
    public void A_named_workload_brings_rows_that_the_scenario_can_override()
    {
        Study study = Sim.Parse("'workload': 'ycsb-a',\n'data': { 'valueSize': 10 }");

        Assert.Contains(new ResolvedValue("data.keySize", "23B", "ycsb-a"), study.ResolvedValues());
        Assert.Contains(new ResolvedValue("data.valueSize", "10B", "test.json:2"), study.ResolvedValues());
        Assert.Contains(new ResolvedValue("host.cores", "16", "default"), study.ResolvedValues());
    }

    [Theory]
    [InlineData("1M", 1)]
    [InlineData("100M", 128)]
    [InlineData("8B", 1024)]
    public void The_automatic_scale_follows_from_the_size(string rows, long scale) =>
        Assert.All(Sim.Parse($"'data': {{ 'rows': '{rows}' }}").Cases, one =>
            Assert.Equal(scale, one.Spec.Scale.Factor)
        );

    [Theory]
    [InlineData("timed", 32)]
    [InlineData("count", 128)]
    public void A_timed_miniature_keeps_rows_enough_in_the_redo_log_for_the_cleaners_batches(string mode, long scale)
    {
        Study study = Sim.Parse(
            "'data': { 'rows': '100M', 'keySize': 8, 'valueSize': 1016 }, 'host': { 'cache': '16GiB' }",
            "engines=innodb",
            "engines.logSize=64MiB",
            $"run.mode={mode}"
        );

        Assert.Equal(scale, study.Cases[0].Spec.Scale.Factor);
    }

    [Fact]
    public void Every_bundled_scenario_resolves_to_one_with_the_same_cases() => Assert.All(Bundle.Scenarios, scenario =>
        {
            Study original = Study.Load(scenario.Name);
            JsonObject resolved = original.Resolved();
            Assert.Equal(
                original.Cases.Select(one => ScenarioWriter.Fingerprint(one.Spec)),
                Study.Parse(resolved.ToJsonString()).Cases.Select(one => ScenarioWriter.Fingerprint(one.Spec))
            );
        });

    [Fact]
    public void Every_built_in_type_has_valid_defaults() =>
        Assert.All(new Registry().Components.Where(component => component.Name != "trace"), component =>
        {
            string section = component.Kind == ComponentKind.Workload ? "workload" : $"{Names.Dashed(component.Kind)}s";
            Assert.NotEmpty(Sim.Parse($"'{section}': '{component.Name}'").Cases);
            Assert.Distinct(Setting.Of(component.SettingsType).Select(setting => setting.Key));
        });

    [Fact]
    public void A_phase_that_names_a_benchmark_runs_its_operations_with_the_other_keys_kept()
    {
        WorkloadSettings phase = Sim.Parse(
                "'workload': { 'mix': { 'put': 1 }, 'clients': 3 }, 'phases': [{}, { 'workload': 'ycsb-c' }]"
            )
            .Scenario.Phases[1]
            .Workload;

        Assert.Equal((0, 3), (phase.Profile().Writes, phase.Clients));
    }

    [Theory]
    [InlineData("10m", 1)]
    [InlineData("10M", 0)]
    public void A_warm_up_that_could_be_minutes_has_a_note(string warmup, int notes) =>
        Assert.Equal(
            notes,
            Sim.Parse($"'run': {{ 'warmup': '{warmup}' }}")
                .Cases[0]
                .Warnings.Count(warning => warning.Contains("not as minutes", StringComparison.Ordinal))
        );

    [Fact]
    public void Nesting_is_refused_just_past_its_limit()
    {
        static string Refusal(int depth)
        {
            string lists = new string('[', depth - 1) + new string(']', depth - 1);
            return Assert.Throws<InputException>(() => Sim.Parse($"'name': {lists}")).Message;
        }

        Assert.Contains("Expected one value", Refusal(32));
        Assert.Contains("limit of 32 deep", Refusal(33));
    }
}
