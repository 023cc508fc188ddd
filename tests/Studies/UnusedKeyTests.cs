using System.Globalization;
using IndexSim.Host;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Settings;

namespace IndexSim.Tests;

/// <summary>A key that has no effect gets a note, and a key that gets the note really has no effect.</summary>
public class UnusedKeyTests
{
    private static readonly string[] Small =
    [
        "data.rows=6000",
        "run.warmup=4000",
        "run.operations=4000",
        "sweep={}",
        "run.scale=2",
    ];

    public static MatrixTheoryData<string, string> Engines =>
        new(
            GoldenScenarios.All.Keys.Where(name => name.StartsWith("engines/", StringComparison.Ordinal)),
            ["timed", "count"]
        );

    [Theory]
    [InlineData(
        "'type': 'lsm-leveled', 'sizeRatio': 1",
        "The setting sizeRatio has no effect, because the compaction policy is leveled."
    )]
    [InlineData(
        "'type': 'rocksdb', 'bucketLow': 0.1, 'runsPerLevel': 2",
        "The settings runsPerLevel, bucketLow have no effect"
    )]
    [InlineData("'type': 'lsm-tiered', 'baseLevelSize': '1GiB'", "because the compaction policy is tiered.")]
    [InlineData("'type': 'silt', 'cachePolicy': 'clock'", "because SILT has no cache of rows.")]
    [InlineData("'type': 'btree-clustered', 'oldPageShare': 0.5", "because the cache policy is lru.")]
    [InlineData("'type': 'index-log', 'compression': 'lz4'", "because the index is btree.")]
    [InlineData("'type': 'postgres', 'binlog': true", "postgres is not one of its engines.")]
    public void It_gets_a_note_that_survives_in_the_resolved_scenario(string engine, string note)
    {
        Study study = Sim.Parse($"'engines': {{ {engine} }}, 'run': {{ 'scale': 1 }}");

        Assert.Contains(note, Assert.Single(study.Cases[0].Warnings));
        Assert.Equal(study.Cases[0].Warnings, Study.Parse(study.Resolved().ToJsonString()).Cases[0].Warnings);
    }

    [Theory]
    [InlineData("'type': 'lsm-tiered', 'compaction': 'universal', 'sizeRatio': 1")]
    [InlineData("'type': 'cassandra', 'compaction': 'leveled'")]
    [InlineData("'type': 'innodb', 'binlog': true, 'cachePolicy': 'lru', 'cacheSize': '128MiB'")]
    [InlineData("'type': 'rocksdb', 'options': { 'compaction_options_universal': '{size_ratio=20}' }")]
    public void A_key_that_applies_or_that_the_user_did_not_write_gets_none(string engine) =>
        Assert.Empty(Sim.Parse($"'engines': {{ {engine} }}, 'run': {{ 'scale': 1 }}").Cases[0].Warnings);

    [Theory]
    [MemberData(nameof(Engines))]
    public void Changing_every_unused_key_changes_no_figure(string name, string mode)
    {
        string[] small = [.. Small, $"run.mode={mode}"];
        Study study = Study.Parse(GoldenScenarios.All[name], overrides: small);
        CaseSpec spec = study.Cases[0].Spec;
        IEnumerable<string> Changes(string section, object settings) =>
            from unused in UnusedKeys.In(settings, PolicyCatalogue.BuiltIn, hasClock: mode == "timed")
            where !unused.Setting.IsGroup
            select $"{section}.{unused.Setting.Key}={AnotherValue(unused.Setting, settings)}";
        string[] changes = [.. Changes("engines", spec.Engine), .. Changes("workload", spec.Phases[0].Workload)];

        Study changed = Study.Parse(GoldenScenarios.All[name], overrides: [.. small, .. changes]);

        Assert.Equal(Metrics(study), Metrics(changed));
    }

    // A datasheet's figures have to agree with each other, so these are chosen by hand.
    [Theory]
    [InlineData("simple", "latency=1s parallelism=9")]
    [InlineData("hdd", "rpm=5400 averageSeek=9ms trackSeek=1ms sequentialRead=90MB/s innerRate=1 queueDepth=2")]
    [InlineData("cloud-volume", "iops=100 throughput=9MB/s latency=9ms largestIo=4KiB stripeSize=8KiB")]
    [InlineData("sata-ssd.greedy", "readLatency=200us writeLatency=90us randomReadIops=20k sequentialRead=590MB/s")]
    [InlineData("sata-ssd.greedy", "flushLatency=1ms powerLossProtection=false suspend=false")]
    public void A_device_s_speed_changes_no_figure_in_count_mode(string device, string speeds)
    {
        string scenario = GoldenScenarios.All[$"devices/{device}"];
        string[] counted = [.. Small, "run.mode=count"];
        string[] changes = speeds.Split(' ');

        Study changed = Study.Parse(scenario, overrides: [.. counted, .. changes.Select(one => $"devices.{one}")]);

        Assert.Equal(Metrics(Study.Parse(scenario, overrides: counted)), Metrics(changed));
        Assert.All(changes, one => Assert.Contains(one.Split('=')[0], string.Concat(changed.Cases[0].Warnings)));
    }

    private static string Metrics(Study study) => study.Run().ToJson()["results"]![0]!["metrics"]!.ToJsonString();

    // Doubling a value keeps it a whole number of sectors, and keeps the triggers in their order.
    private static string AnotherValue(Setting setting, object settings)
    {
        SettingAttribute range = setting.Declared;
        return setting.Get(settings) switch
        {
            bool flag => flag ? "false" : "true",
            _ when setting.Type.IsEnum => setting.Choices.First(choice => choice != setting.Text(settings)),
            _ when setting.Type == typeof(Duration) => "3ms",
            null or 0 or 0L or 0.0 => $"{Math.Min(range.Max, Math.Max(2, 2 * range.Min))}",
            object number => Doubled(Convert.ToDouble(number, CultureInfo.InvariantCulture), range),
        };
    }

    private static string Doubled(double value, SettingAttribute range) =>
        $"{(2 * value <= range.Max ? 2 * value : value / 2)}";
}
