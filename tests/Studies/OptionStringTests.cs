namespace IndexSim.Tests;

/// <summary>RocksDB's one-line syntax, as <c>compaction_options_universal</c> takes it.</summary>
public class OptionStringTests
{
    [Theory]
    [InlineData("{size_ratio=5;tuning={size_ratio=90;depth={most=2}};max_merge_width=7}")]
    [InlineData("{size_ratio=5;max_merge_width=7;tuning={depth=2;size_ratio=90}}")]
    [InlineData("size_ratio=5;max_merge_width=7;tuning={depth=2;size_ratio=90}")]
    public void A_nested_group_is_one_option(string text)
    {
        Study study = Parse(text);

        AssertWasRead(study);
        Assert.Equal(
            "The model ignores these options: compaction_options_universal.tuning.",
            Assert.Single(study.Scenario.Engines[0].Notes)
        );
    }

    [Theory]
    [InlineData(" { size_ratio = 5 ;; max_merge_width = 7; } ")]
    [InlineData("{{size_ratio=5;max_merge_width=7}}")]
    [InlineData("{size_ratio=5;max_merge_width=7")]
    [InlineData("size_ratio=5;max_merge_width=7}")]
    [InlineData("{size_ratio=5;max_merge_width=7;};")]
    [InlineData("{size_ratio=5;unheard_of;max_merge_width=7}")]
    [InlineData("{size_ratio=90;max_merge_width=7;size_ratio=5}")]
    public void A_loosely_written_group_is_accepted(string text) => AssertWasRead(Parse(text));

    private static Study Parse(string text) =>
        Sim.Parse(
            $$"""
            'engines': { 'type': 'rocksdb', 'options': {
                'compaction_style': 'kCompactionStyleUniversal', 'compaction_options_universal': '{{text}}' } }
            """
        );

    private static void AssertWasRead(Study study)
    {
        string ValueOf(string key) => study.ResolvedValues().Single(value => value.Path == $"engines[0].{key}").Value;

        Assert.Equal("0.05", ValueOf("sizeRatio"));
        Assert.Equal("7", ValueOf("maxMergeWidth"));
    }
}
