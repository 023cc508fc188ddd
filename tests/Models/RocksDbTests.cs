using IndexSim.Models;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Tests;

public class RocksDbTests
{
    private const string Tree = """
        'data': { 'rows': 50000, 'loadOrder': 'random' },
        'workload': { 'mix': { 'put': 1 } },
        'run': { 'mode': 'count', 'warmup': 50000, 'operations': 100000 },
        'engines': [{
          'type': 'rocksdb',
          'memtableSize': '128KiB',
          'fileSize': '64KiB',
          'baseLevelSize': '256KiB',
          'fanout': 4,
          'bloomBitsPerKey': 10
        }]
        """;

    [Fact]
    public void Options_become_settings()
    {
        LeveledLsmSettings settings = Translate(
            """
            'write_buffer_size': '32M',
            'max_background_jobs': 8,
            'filter_policy': 'bloomfilter:12:false',
            'optimize_filters_for_hits': 'true',
            'compression_per_level': 'kNoCompression:kNoCompression:kLZ4Compression:kZSTD',
            'level0_file_num_compaction_trigger': 40,
            'arena_block_size': 0,
            'compaction_style': 'kCompactionStyleUniversal',
            'compaction_options_universal': '{size_ratio=20;max_size_amplification_percent=25;}'
            """
        ).Settings;

        Assert.Equal(32 * Size.MiB, settings.Lsm.MemtableSize);
        Assert.Equal(6, settings.Lsm.CompactionThreads);
        Assert.Equal(12, settings.Lsm.BloomBitsPerKey);
        Assert.False(settings.Lsm.BloomOnLastLevel);
        Assert.Null(settings.Lsm.ArenaBlockSize);
        Assert.Equal([Codec.None, Codec.None, Codec.Lz4, Codec.Zstd], settings.Codecs.ByLevel());
        Assert.Equal((40, 40), (settings.Lsm.L0Slowdown, settings.Lsm.L0Stop));
        Assert.Equal(
            (CompactionStyle.Universal, 0.2, 1.25),
            (settings.Compaction, settings.Universal.SizeRatio, settings.MaxSpaceAmp)
        );
    }

    [Fact]
    public void Ignored_options_are_listed() =>
        Assert.Equal(
            "The model ignores these options: paranoid_checks, write_bufer_size (is it write_buffer_size?).",
            Assert.Single(Translate("'paranoid_checks': true, 'write_bufer_size': 1").Notes)
        );

    [Fact]
    public void A_bad_option_is_refused_by_its_own_name()
    {
        var error = Assert.Throws<InputException>(() => Translate("'compaction_pri': 'kFastest'"));

        Assert.Equal("engines[0].options.compaction_pri", Assert.Single(error.Problems).Path);
    }

    // Measured on RocksDB: 145 B for a 16 B key and a 100 B value, and 0.9% to 1.0% at ten bits.
    [Fact]
    public void Memtable_entries_and_filters_match_the_real_ones()
    {
        Assert.Equal(145, Translate("").Settings.Lsm.MemtableBytes(16, 100), 0.5);
        Assert.InRange(new BloomFilter(isBlocked: true).FalsePositiveRate(10), 0.009, 0.010);
    }

    [Fact]
    public void Compression_shrinks_files_and_costs_CPU()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Tree,
            "data.compressesTo=0.5",
            "data.compactAfterLoad=true",
            "run.warmup=0",
            "workload.mix={\"get\":1}",
            "sweep.engines.compression=[\"none\",\"zlib\"]"
        );

        Sim.Near(0.5, results[1].Metric("databaseSize") / results[0].Metric("databaseSize"), 0.02);
        Assert.True(results[1].Metric("cpuPerOp") > results[0].Metric("cpuPerOp") + 5e-6);
    }

    [Fact]
    public void Least_overlap_writes_less_than_taking_the_largest_file()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Tree,
            "sweep.engines.filePriority=[\"least-overlap\",\"round-robin\",\"oldest\",\"coldest\",\"largest\"]"
        );
        double[] writeAmps = [.. results.Select(result => result.Metric("writeAmp"))];

        Assert.Equal(5, writeAmps.Distinct().Count());
        Assert.True(writeAmps[0] < 0.95 * writeAmps[^1]);
    }

    [Fact]
    public void Single_deletes_keep_a_hot_secondary_index_small()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Tree,
            "data.secondaryIndexes={\"keySize\":90}",
            "workload.distribution=zipfian",
            "sweep.engines.singleDelete=[false,true]"
        );

        Assert.InRange(results[1].Metric("writeAmp") / results[0].Metric("writeAmp"), 0.4, 0.9);
    }

    [Fact]
    public void Read_ahead_fetches_the_same_blocks_in_fewer_requests()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Tree,
            "workload={\"mix\":{\"scan\":1},\"scanLength\":2000}",
            "run.warmup=0",
            "run.operations=200",
            "sweep.engines.maxReadAhead=[0,\"256KiB\"]"
        );

        Assert.Equal(results[0].Metric("readsPerOp"), results[1].Metric("readsPerOp"));
        Assert.InRange(results[1].Metric("deviceReadsPerOp") / results[0].Metric("deviceReadsPerOp"), 0.1, 0.6);
    }

    [Fact]
    public void Prefix_filters_spare_a_short_scan_the_runs_that_lack_its_prefix()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Tree,
            "workload={\"mix\":{\"scan\":1,\"put\":1},\"rowsPerPrefix\":2}",
            "host.cache=0",
            "sweep.engines.prefixFilters=[false,true]"
        );

        Assert.InRange(results[1].Metric("readsPerOp") / results[0].Metric("readsPerOp"), 0.25, 0.6);
    }

    private static (LeveledLsmSettings Settings, IReadOnlyList<string> Notes) Translate(string options)
    {
        Study study = Sim.Parse($"'engines': {{ 'type': 'rocksdb', 'options': {{ {options} }} }}");
        Named<EngineSettings> engine = study.Scenario.Engines[0];
        return ((LeveledLsmSettings)engine.Settings, engine.Notes);
    }
}
