using IndexSim.Host;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Tests;

/// <summary>The mechanisms that RocksDB's and LevelDB's options turn on, each against what it has to come to.</summary>
public class LsmMechanismTests
{
    private const string Small = "'memtableSize': '64KiB', 'fileSize': '32KiB', 'baseLevelSize': '128KiB', 'fanout': 4";
    private const string Uniform = "'mix': { 'put': 1 }";
    private const string Appends = "'mix': { 'insert': 1 }";
    private const string Ascending = "data.loadOrder=sequential";

    [Fact]
    public void FIFO_writes_only_flushes_and_stays_within_its_size()
    {
        CaseResult result = Run("rocksdb", "'compaction': { 'type': 'fifo', 'maxSize': '1MiB' }", Appends);

        Assert.Null(result["writtenPerOp.compaction"]);
        Assert.InRange(result.Metric("databaseSize"), Size.MiB - (64 * Size.KiB), Size.MiB);
        Assert.Contains(result.Warnings, warning =>
            warning.StartsWith("FIFO compaction deletes live rows", StringComparison.Ordinal)
        );
    }

    [Fact]
    public void FIFO_that_merges_small_files_writes_each_byte_twice()
    {
        CaseResult result = Run(
            "rocksdb",
            "'compaction': { 'type': 'fifo', 'maxSize': '2MiB', 'mergesSmallFiles': true }",
            Appends
        );

        Sim.Near(result.Metric("writtenPerOp.flush"), result.Metric("writtenPerOp.compaction"), 0.06);
    }

    [Fact]
    public void FIFO_with_a_time_to_live_holds_what_was_written_in_that_time()
    {
        CaseResult result = Run(
            "rocksdb",
            "'compaction': { 'type': 'fifo', 'ttl': '2s' }",
            $"{Appends}, 'rate': 5000",
            "run.mode=timed"
        );

        Sim.Near(2 * 5000 * result.Metric("writtenPerOp.flush"), result.Metric("databaseSize"), 0.07);
    }

    [Theory]
    [InlineData(40, true, false)]
    [InlineData(40, false, true)]
    [InlineData(1, true, true)]
    public void Universal_compaction_moves_ascending_runs_while_a_level_is_free(int levels, bool moves, bool rewrites)
    {
        string keys = $"'compaction': 'universal', 'levels': {levels}, 'movesRuns': '{moves}'";

        Assert.Equal(rewrites, Run("rocksdb", keys, Appends, Ascending)["writtenPerOp.compaction"] is not null);
    }

    [Fact]
    public void With_compaction_off_every_flush_stays_a_run_and_nothing_stalls()
    {
        CaseResult result = Run(
            "rocksdb",
            "'options': { 'disable_auto_compactions': true }",
            Uniform,
            "run.mode=timed"
        );

        Assert.Null(result["writtenPerOp.compaction"]);
        Assert.Equal(result.Metric("structure.files"), result.Metric("structure.runs"));
        Assert.True(result.Metric("structure.runs") > 100);
    }

    [Fact]
    public void Files_grow_by_their_multiplier_from_level_to_level()
    {
        const string Keys = "'dynamicLevels': false, 'alignFiles': false, 'fileSizeMultiplier': 2";
        IReadOnlyList<Run> runs = Tree("rocksdb", Keys).Policy.Runs;

        // A file that moved down keeps its size, and a merge's last file is a remainder.
        long Largest(int level) => runs.Single(run => run.Level == level).Files().Max(file => file.Sizes.Data);
        Sim.Near(32 * Size.KiB, Largest(1), 0.01);
        Sim.Near(64 * Size.KiB, Largest(2), 0.01);
        Sim.Near(128 * Size.KiB, Largest(3), 0.01);
    }

    [Fact]
    public void A_ribbon_filter_has_a_Bloom_filter_s_rate_in_seven_tenths_of_the_space()
    {
        CaseResult With(string policy) =>
            Run(
                "rocksdb",
                $"'options': {{ 'filter_policy': '{policy}' }}",
                "'mix': { 'getAbsent': 1 }",
                "data.compactAfterLoad=true",
                "engines.fileSize=8MiB"
            );
        CaseResult bloom = With("bloomfilter:10");
        CaseResult ribbon = With("ribbonfilter:10");

        Sim.Near(0.7, ribbon.Metric("memory.filters") / bloom.Metric("memory.filters"), 0.02);
        Sim.Near(bloom.Metric("bloomFalsePositiveRate"), ribbon.Metric("bloomFalsePositiveRate"), 0.15);
    }

    [Fact]
    public void Filters_of_prefixes_alone_are_small_and_pass_absent_keys_with_a_known_prefix()
    {
        CaseResult result = Run(
            "rocksdb",
            "'options': { 'filter_policy': 'bloomfilter:10', 'prefix_extractor': 'fixed:7', "
                + "'whole_key_filtering': false }",
            "'mix': { 'getAbsent': 1 }",
            "data.compactAfterLoad=true",
            "engines.fileSize=8MiB",
            "host.cache=0"
        );

        // 20,000 rows have 79 prefixes, whose 10 bits each fill two cache lines.
        Assert.Equal(128, result.Metric("memory.filters"));
        Assert.InRange(result.Metric("readsPerOp"), 0.99, 1.1);
    }

    [Fact]
    public void Each_codec_leaves_its_own_share()
    {
        double Size(string codec) =>
            Run(
                    "lsm-leveled",
                    $"'compression': '{codec}', 'bloomBitsPerKey': 0, 'indexEntrySize': 1",
                    "'mix': { 'get': 1 }",
                    "data.compressesTo=0.8",
                    "data.codecs={ \"lz4\": 0.6, \"zstd\": 0.3 }",
                    "data.compactAfterLoad=true"
                )
                .Metric("databaseSize");

        Sim.Near(0.8, Size("snappy") / Size("none"), 0.01);
        Sim.Near(0.6, Size("lz4") / Size("none"), 0.01);
        Sim.Near(0.3, Size("zstd") / Size("none"), 0.01);
    }

    [Fact]
    public void A_share_that_was_measured_with_the_codec_gets_no_further_tokens()
    {
        double Size(string share) =>
            Run("rocksdb", "'compression': 'lz4'", "'mix': { 'get': 1 }", "data.valueSize=100", share)
                .Metric("databaseSize");

        // LZ4 spends 5.5 B on the repeat in a piece of 100 B.
        Sim.Near(Size("data.compressesTo=0.5"), Size("data.codecs.lz4=0.555"), 0.001);
    }

    [Fact]
    public void The_last_level_lies_on_the_cold_device_and_the_costs_stay_the_same()
    {
        CaseResult one = Run("rocksdb", "'compression': 'none'", Uniform);
        CaseResult two = Run("rocksdb", "'compression': 'none'", Uniform, "devices.coldDevice=hdd");

        // A file takes whole extents of 16 KiB.
        Assert.InRange(two.Metric("coldDiskSize") / two.Phase.Levels[^1].Bytes, 1, 1.5);
        double share = two.Metric("coldBytesWrittenPerOp") / two.Metric("writtenPerOp.compaction");
        Assert.InRange(share, 0.1, 0.7);
        Sim.Near(one.Metric("writeAmp"), two.Metric("writeAmp"), 0.05);
        Assert.Null(one["coldDiskSize"]);
    }

    [Fact]
    public void A_get_from_the_cold_level_waits_for_the_cold_device()
    {
        CaseResult result = Run(
            "rocksdb",
            "'compression': 'none'",
            "'mix': { 'get': 1 }, 'clients': 1",
            "data.compactAfterLoad=true",
            "host.cache=0",
            "run.mode=timed",
            "devices.coldDevice={ \"type\": \"simple\", \"latency\": \"5ms\" }"
        );

        Sim.Near(0.005, result.Metric("latencyMean"), 0.02);
        Assert.Equal("coldDevice", result.Phase.Bottleneck);
    }

    [Fact]
    public void A_file_is_copied_and_not_moved_to_the_cold_device()
    {
        CaseResult result = Run("rocksdb", "'compression': 'none'", Appends, Ascending, "devices.coldDevice=hdd");

        // Nothing overlaps, so that copy is the only compaction. Its files' last pages are padded.
        Assert.InRange(result.Metric("coldBytesWrittenPerOp") / result.Metric("writtenPerOp.compaction"), 1, 1.15);
        Assert.True(result.Metric("writtenPerOp.compaction") > 0.7 * result.Metric("writtenPerOp.flush"));
    }

    [Fact]
    public void Files_that_are_newer_than_a_running_job_keep_their_space_until_it_ends()
    {
        Machine machine = Sim.Load("'data': { 'loadOrder': 'none' }, 'engines': 'lsm-leveled', 'run': { 'scale': 1 }");
        var obsolete = new ObsoleteFiles(machine.Files, waitsForJobs: true);
        (IFile File, long Number) Write()
        {
            IFile file = machine.Files.Create();
            file.Extend(Size.MiB);
            return (file, obsolete.NumberFile());
        }

        long before = machine.Files.BytesHeld;
        (IFile older, long olderNumber) = Write();
        long job = obsolete.BeginJob();
        (IFile newer, long newerNumber) = Write();
        obsolete.Delete(older, olderNumber);
        obsolete.Delete(newer, newerNumber);

        Assert.Equal(Size.MiB, machine.Files.BytesHeld - before);
        obsolete.EndJob(job);
        Assert.Equal(0, machine.Files.BytesHeld - before);
    }

    [Fact]
    public void LevelDB_flushes_as_much_under_skew_as_without()
    {
        const string Skewed = $"{Uniform}, 'distribution': 'zipfian', 'theta': 0.99";
        double Flushed(string engine, string workload) =>
            Run(engine, "'compression': 'none'", workload).Metric("writtenPerOp.flush");

        Sim.Near(Flushed("leveldb", Uniform), Flushed("leveldb", Skewed), 0.01);
        Assert.True(Flushed("rocksdb", Skewed) < 0.75 * Flushed("rocksdb", Uniform));
    }

    [Fact]
    public void LevelDB_s_gets_compact_the_tree_until_each_reads_one_block()
    {
        double Reads(bool compacts) =>
            Run("leveldb", $"'seekCompaction': '{compacts}'", "'mix': { 'get': 1 }", "host.cache=0")
                .Metric("readsPerOp");

        Sim.Near(1, Reads(compacts: true), 0.02);
        Assert.True(Reads(compacts: false) > 1.5);
    }

    [Fact]
    public void LevelDB_flushes_ascending_keys_straight_to_L2()
    {
        LsmTree tree = Tree("leveldb", "'compression': 'none'", "sequential", rows: 2000);

        Assert.Equal(2, Assert.Single(tree.Policy.Runs).Level);
    }

    private static CaseResult Run(string engine, string keys, string workload, params string[] overrides) =>
        Sim.Run(
            $$"""
            'data': { 'rows': 20000, 'loadOrder': 'random' },
            'workload': { {{workload}} },
            'engines': { 'type': '{{engine}}', {{Small}}, {{keys}} },
            'devices': 'nvme-ssd',
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 20000, 'operations': 40000 }
            """,
            overrides
        );

    private static LsmTree Tree(string engine, string keys, string order = "random", int rows = 20_000) =>
        (LsmTree)
            Sim.Load(
                $$"""
                'data': { 'rows': {{rows}}, 'loadOrder': '{{order}}' },
                'engines': { 'type': '{{engine}}', {{Small}}, {{keys}} },
                'run': { 'scale': 1 }
                """
            ).Dataset.Indexes[0];
}
