using System.Globalization;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Settings;

namespace IndexSim.Tests;

/// <summary>A key that has no effect gets a note, and a key that gets the note really has no effect.</summary>
public class UnusedKeyTests
{
    public static TheoryData<string> Engines =>
        [.. GoldenScenarios.All.Keys.Where(name => name.StartsWith("engines/", StringComparison.Ordinal))];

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
    [InlineData("'type': 'innodb', 'binlog': true, 'cachePolicy': 'lru'")]
    [InlineData("'type': 'rocksdb', 'options': { 'compaction_options_universal': '{size_ratio=20}' }")]
    public void A_key_that_applies_or_that_the_user_did_not_write_gets_none(string engine) =>
        Assert.Empty(Sim.Parse($"'engines': {{ {engine} }}, 'run': {{ 'scale': 1 }}").Cases[0].Warnings);

    [Theory]
    [MemberData(nameof(Engines))]
    public void Changing_every_unused_key_changes_no_figure(string name)
    {
        string[] small = ["data.rows=6000", "run.warmup=4000", "run.operations=4000", "sweep={}", "run.scale=2"];
        Study study = Study.Parse(GoldenScenarios.All[name], overrides: small);
        EngineSettings engine = study.Cases[0].Spec.Engine;
        IEnumerable<string> changes =
            from unused in UnusedKeys.In(engine, PolicyCatalogue.BuiltIn)
            select $"engines.{unused.Setting.Key}={AnotherValue(unused.Setting, engine)}";

        Study changed = Study.Parse(GoldenScenarios.All[name], overrides: [.. small, .. changes]);

        Assert.Equal(Metrics(study), Metrics(changed));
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
