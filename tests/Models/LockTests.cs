namespace IndexSim.Tests;

public sealed class LockTests
{
    private const string ManyCores = """
        'data': { 'rows': 20000 },
        'host': { 'cores': 256, 'cache': '64MiB' },
        'workload': { 'mix': { 'put': 1 }, 'clients': 128 },
        'engines': 'btree-clustered',
        'devices': { 'type': 'simple', 'latency': '1us', 'parallelism': 1024 },
        'run': { 'scale': 1, 'warmup': 10000, 'operations': 20000 }
        """;

    private const string OneRow = """
        'data': { 'rows': 64000 },
        'host': { 'cache': '64MiB' },
        'workload': { 'type': 'sysbench-update-one', 'clients': 16 },
        'engines': { 'type': 'btree-clustered', 'sync': 'commit' },
        'devices': { 'type': 'simple', 'latency': '1ms', 'parallelism': 64 },
        'run': { 'scale': 1, 'warmup': 2000, 'operations': 8000 }
        """;

    [Theory]
    [InlineData("logLock", "put", "64MiB")]
    [InlineData("statementLock", "get", "64MiB")]
    [InlineData("cacheLock", "get", "64KiB")]
    public void A_lock_caps_throughput_whatever_the_cores(string name, string kind, string cache)
    {
        CaseResult result = Sim.Run(
            ManyCores,
            $"engines.{name}Cpu=2us",
            $"workload.mix={{\"{kind}\":1}}",
            $"host.cache={cache}"
        );

        double passes = name == "cacheLock" ? result.Metric("readsPerOp") : 1;
        Sim.Near(500_000, passes * result.Metric("throughput"), 0.02);
        Assert.Equal(name, result.Phase.Bottleneck);
    }

    [Fact]
    public void A_write_group_gains_from_more_writers_and_a_lone_leader_does_not()
    {
        double Gain(string writers)
        {
            string[] engine = ["engines=rocksdb", $"engines.memtableWriters={writers}"];
            return Sim.Run(ManyCores, [.. engine, "workload.clients=16"]).Metric("throughput")
                / Sim.Run(ManyCores, [.. engine, "workload.clients=1"]).Metric("throughput");
        }

        Assert.InRange(Gain("one-at-a-time"), 1, 1.7);
        Assert.InRange(Gain("grouped"), 2.5, 8);
        Assert.InRange(Gain("free"), 8, 16);
    }

    [Fact]
    public void Writers_that_outnumber_the_cores_are_slower_than_one()
    {
        double Throughput(int clients) =>
            Sim.Run(ManyCores, "engines=rocksdb", "host.cores=2", $"workload.clients={clients}").Metric("throughput");

        Assert.InRange(Throughput(8) / Throughput(1), 0.3, 0.8);
    }

    [Fact]
    public void A_batch_pays_for_its_inserts_once()
    {
        CaseResult result = Sim.Run(
            ManyCores,
            "engines=rocksdb",
            "workload.clients=1",
            "workload.rowsPerTransaction=100"
        );

        Assert.InRange(result.Metric("latencyMean") / result.Metric("cpuPerOp"), 0.9, 1.05);
    }

    // A sync is a write and a flush, of 1 ms each.
    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    public void A_hot_row_that_is_locked_until_its_sync_gets_one_commit_for_each(int scale)
    {
        CaseResult result = Sim.Run(OneRow, "engines.rowLocks=until-durable", $"run.scale={scale}");

        Sim.Near(500, result.Metric("throughput"), 0.03);
    }

    [Fact]
    public void A_hot_row_that_is_freed_before_the_sync_lets_commits_share_one() =>
        Assert.InRange(Sim.Run(OneRow, "engines.rowLocks=until-logged").Metric("throughput"), 3500, 8000);

    [Fact]
    public void Rows_collide_as_often_in_a_miniature()
    {
        double Throughput(int scale) =>
            Sim.Run(
                    OneRow,
                    "workload={\"mix\":{\"put\":1},\"distribution\":\"zipfian\",\"clients\":32}",
                    "engines.rowLocks=until-durable",
                    "run.operations=200000",
                    $"run.scale={scale}"
                )
                .Metric("throughput");

        Sim.Near(Throughput(1), Throughput(4), 0.05);
    }

    [Fact]
    public void A_lone_writer_is_reported_as_a_resource()
    {
        CaseResult result = Sim.Run(ManyCores, "engines=lmdb", "run.operations=2000", "run.warmup=500");

        Sim.Near(1, result.Metric("utilisation.writer"), 0.02);
        Assert.Equal("writer", result.Phase.Bottleneck);
    }
}
