using IndexSim.Models;

namespace IndexSim.Tests;

/// <summary>RocksDB's column families: each has its own options, and all share one log.</summary>
public class ColumnFamilyTests
{
    private const string OptionsFile = """
        [Version]
          rocksdb_version=9.7.4
          options_file_version=1.1
        [DBOptions]
          max_total_wal_size=1048576
        [CFOptions "default"]
          write_buffer_size=67108864
          compression=kLZ4Compression
        [TableOptions/BlockBasedTable "default"]
          filter_policy=bloomfilter:10:false
        [CFOptions "secondary 1"]
          write_buffer_size=8388608
          compaction_style=kCompactionStyleUniversal
        [TableOptions/BlockBasedTable "secondary 1"]
          block_size=16384
        """;

    [Fact]
    public void An_OPTIONS_file_gives_each_family_its_own_options_and_not_the_default_family_s()
    {
        string scenario = ImportRun.Of(OptionsFile).Scenario.ToJsonString();

        Study study = Study.Parse(scenario, "test.json", ["data.secondaryIndexes=[{ \"keySize\": 8 }]"]);

        var engine = (LsmEngineSettings)study.Cases[0].Spec.Engine;
        LsmEngineSettings family = Assert.Single(engine.Families).Value;
        Assert.Equal((64 * Size.MiB, Codec.Lz4, 10.0, 4096), Summary(engine));
        Assert.Equal((8 * Size.MiB, Codec.Snappy, 0.0, 16_384), Summary(family));
        Assert.Equal((CompactionStyle.Leveled, CompactionStyle.Universal), (engine.Compaction, family.Compaction));
        Assert.Equal(Size.MiB, engine.Flushes.MaxLogSize);
        Assert.True(engine.Leveled.MergesSmallL0);
    }

    [Fact]
    public void A_family_that_no_index_is_in_is_named() =>
        Assert.Contains(ImportRun.Of(OptionsFile).Study.Cases[0].Warnings, warning =>
            warning.StartsWith("No index is in these column families", StringComparison.Ordinal)
        );

    [Fact]
    public void A_family_follows_its_own_options()
    {
        const string Fifo = "'compaction_style': 'kCompactionStyleFIFO', 'num_levels': 1";

        // Under FIFO, no entry of the index is ever dropped or rewritten.
        CaseResult usual = Run("");
        CaseResult own = Run($"'column_families': {{ 'secondary 1': {{ {Fifo} }} }},");

        Assert.True(own.Metric("writtenPerOp.compaction") < 0.95 * usual.Metric("writtenPerOp.compaction"));
        Assert.True(own.Metric("databaseSize") > 1.3 * usual.Metric("databaseSize"));
    }

    [Fact]
    public void A_small_limit_on_the_log_flushes_early_and_so_compacts_more()
    {
        CaseResult usual = Run("");
        CaseResult limited = Run("'max_total_wal_size': 32768,");

        Assert.True(limited.Metric("writtenPerOp.compaction") > 1.5 * usual.Metric("writtenPerOp.compaction"));
    }

    [Fact]
    public void A_bad_option_of_a_family_is_refused_with_the_family_s_name()
    {
        var error = Assert.Throws<InputException>(() =>
            Run("'column_families': { 'cold': { 'compression': 'rar' } },")
        );

        Assert.Contains("cold", Assert.Single(error.Problems).Path);
    }

    private static (long, Codec, double, int) Summary(LsmEngineSettings tree) =>
        (tree.Lsm.MemtableSize, tree.Lsm.Compression, tree.Lsm.BloomBitsPerKey, tree.Lsm.BlockSize);

    private static CaseResult Run(string options) =>
        Sim.Run(
            $$"""
            'data': { 'rows': 10000, 'loadOrder': 'random', 'secondaryIndexes': [{ 'keySize': 8 }] },
            'workload': { 'mix': { 'update': 1 } },
            'engines': { 'type': 'rocksdb', 'options': {
              {{options}}
              'write_buffer_size': 131072, 'target_file_size_base': 131072, 'max_bytes_for_level_base': 524288
            } },
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 10000, 'operations': 20000 }
            """
        );
}
