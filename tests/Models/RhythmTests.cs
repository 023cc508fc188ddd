namespace IndexSim.Tests;

/// <summary>When background work happens, and whom it keeps waiting.</summary>
public sealed class RhythmTests
{
    private const string Lsm = """
        'data': { 'rows': 64000, 'valueSize': 400 },
        'workload': { 'mix': { 'put': 1 }, 'clients': 4 },
        'engines': {
          'type': 'rocksdb', 'directIo': true, 'compression': 'none',
          'memtableSize': '1MiB', 'fileSize': '1MiB', 'baseLevelSize': '4MiB'
        },
        'devices': { 'type': 'simple', 'latency': '5ms', 'parallelism': 64 },
        'run': { 'scale': 1, 'warmup': 100000, 'operations': 300000 }
        """;

    private const string Pool = """
        'data': { 'rows': 200000, 'valueSize': 200 },
        'host': { 'cache': '16MiB' },
        'workload': { 'mix': { 'update': 1 }, 'clients': 1 },
        'engines': { 'type': 'innodb', 'sync': 'none', 'flushNeighbours': 'never' },
        'devices': { 'type': 'cloud-volume', 'latency': '1ms' },
        'run': { 'scale': 1, 'warmup': 5000, 'operations': 10000 }
        """;

    private const string Heap = """
        'data': { 'rows': 20000, 'valueSize': 200, 'secondaryIndexes': [{ 'keySize': 8 }] },
        'host': { 'cache': '64MiB' },
        'workload': { 'mix': { 'update': 1 }, 'rate': 2000 },
        'engines': { 'type': 'postgres', 'sync': 'none', 'vacuumNaptime': '100ms' },
        'devices': { 'type': 'simple', 'latency': '10us', 'parallelism': 64 },
        'run': { 'scale': 1, 'warmup': 0, 'duration': '20s' }
        """;

    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    public void A_rate_limiter_holds_flushes_and_compactions_to_its_rate(int scale)
    {
        CaseResult result = Sim.Run(Lsm, "engines.options.rate_limiter_bytes_per_sec=10485760", $"run.scale={scale}");

        double bytes = result.Metric("writtenPerOp.flush") + result.Metric("writtenPerOp.compaction");
        Sim.Near(10 * Size.MiB, bytes * result.Metric("throughput"), 0.07);
    }

    [Fact]
    public void Subcompactions_shorten_a_merge_of_whole_runs()
    {
        double Throughput(int threads) =>
            Sim.Run(Lsm, "engines.compaction=universal", $"engines.options.max_subcompactions={threads}")
                .Metric("throughput");

        Assert.InRange(Throughput(4) / Throughput(1), 1.15, 4);
    }

    [Fact]
    public void A_second_flush_thread_doubles_a_load_that_waits_for_flushes()
    {
        string[] load = ["engines.autoCompaction=false", "engines.memtables=3", "run.warmup=0", "run.operations=50000"];
        double Throughput(int threads) =>
            Sim.Run(
                    Lsm,
                    [
                        .. load,
                        "engines.memtableSize=4MiB",
                        "devices.latency=50ms",
                        "engines.wal=false",
                        $"engines.flushThreads={threads}",
                    ]
                )
                .Metric("throughput");

        Assert.InRange(Throughput(2) / Throughput(1), 1.3, 2.1);
    }

    // A read of 2 MiB takes 32 ms at this volume's 64 MiB/s.
    [Theory]
    [InlineData(1, 0.016)]
    [InlineData(2, 0.032)]
    public void A_get_waits_behind_a_whole_read_of_a_compaction(int mebibytes, double wait)
    {
        string[] overrides = [$"engines.compactionReadSize={mebibytes}MiB"];
        Study study = Study.Load("timed-rocksdb-mix50-8", overrides);

        CaseResult result = study.Run(cancellation: TestContext.Current.CancellationToken).Results[^1];
        Sim.Near(wait, result.Metric("operations.get.latencyP99"), 0.15);
    }

    [Fact]
    public void A_merge_of_everything_stops_writes_for_as_long_in_a_miniature()
    {
        string[] stopping = ["engines.compaction=universal", "engines.l0Slowdown=8", "engines.l0Stop=8"];
        CaseResult full = Sim.Run(Lsm, [.. stopping, "run.operations=1200000"]);
        CaseResult small = Sim.Run(Lsm, [.. stopping, "run.operations=1200000", "run.scale=4"]);

        Assert.InRange(full.Metric("latencyMax"), 0.1, 1);
        Sim.Near(full.Metric("latencyMax"), small.Metric("latencyMax"), 0.3);
        Sim.Near(full.Metric("latencyMean"), small.Metric("latencyMean"), 0.15);
    }

    [Fact]
    public void A_slowed_writer_sleeps_for_a_millisecond_at_any_scale()
    {
        string[] slowed = ["engines.l0Slowdown=1", "engines.l0Stop=1000", "engines.debtSlowdown=0", "engines.wakeUp=0"];

        Assert.All([1, 4], scale =>
        {
            CaseResult result = Sim.Run(Lsm, [.. slowed, "devices.latency=100us", $"run.scale={scale}"]);
            Assert.InRange(result.Metric("latencyP50"), 0, 50e-6);
            Sim.Near(1e-3, result.Metric("latencyP99"), 0.05);
        });
    }

    // 128 pages of 16 KiB take 16 ms at 125 MiB/s.
    [Fact]
    public void A_read_waits_behind_a_whole_doublewrite_batch()
    {
        string[] bursts = ["engines.options.innodb_lru_scan_depth=100"];

        Assert.InRange(Sim.Run(Pool, bursts).Metric("latencyP99"), 0.015, 0.045);
        Assert.InRange(Sim.Run(Pool, [.. bursts, "workload.mix={\"get\":1}"]).Metric("latencyP99"), 0, 0.003);
    }

    [Theory]
    [InlineData("hdd", true)]
    [InlineData("ebs-gp3", false)]
    [InlineData("nvme-ssd", false)]
    public void MariaDb_flushes_neighbours_only_on_what_it_takes_for_a_disk(string device, bool flushes)
    {
        double Writes(string rule) =>
            Sim.Run(Pool, $"devices={device}", "run.mode=count", $"engines.flushNeighbours={rule}").Metric("writeAmp");

        Assert.True(Writes("always") > Writes("never"));
        Assert.Equal(Writes(flushes ? "always" : "never"), Writes("on-rotational"));
    }

    [Fact]
    public void Adaptive_flushing_spends_the_cleaners_budget_on_an_aging_log()
    {
        string[] light = ["host.cache=256MiB", "workload.rate=400", "run.warmup=80000", "engines.cleanerIops=40"];
        double PagesPerSecond(string adaptive) =>
            400
            * Sim.Run(Pool, [.. light, $"engines.options.innodb_adaptive_flushing={adaptive}"])
                .Metric("pageWritesPerOp");

        Assert.Equal(0, PagesPerSecond("OFF"));
        Sim.Near(40, PagesPerSecond("ON"), 0.15);
    }

    [Fact]
    public void Vacuum_waits_for_its_nap() =>
        Assert.Equal(0, Sim.Run(Heap, "engines.vacuumNaptime=1min").Metric("utilisation.vacuum"));

    [Fact]
    public void Vacuum_takes_as_long_as_its_cost_limit_says()
    {
        double Busy(int limit) =>
            Sim.Run(Heap, $"engines.options.autovacuum_vacuum_cost_limit={limit}").Metric("utilisation.vacuum");

        Sim.Near(2, Busy(100) / Busy(200), 0.2);
    }
}
