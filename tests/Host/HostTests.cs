namespace IndexSim.Tests;

public class HostTests
{
    private const string Queue = """
        'data': { 'rows': 1000, 'valueSize': 4096 },
        'engines': ['raw'],
        'workload': { 'mix': { 'get': 1 }, 'clients': 100 },
        'devices': [{ 'type': 'simple', 'latency': '1ms' }],
        'run': { 'warmup': 1000, 'operations': 20000 }
        """;

    private const string Cached = """
        'data': { 'rows': 10000 },
        'host': { 'cache': '1GiB' },
        'engines': ['btree-clustered'],
        'run': { 'operations': 20000 }
        """;

    [Fact]
    public void A_rate_that_cannot_be_sustained_is_overloaded_and_has_no_latency()
    {
        CaseResult result = Sim.Run(Queue, "workload.rate=1100");

        Assert.Equal((Status.Overloaded, "device"), (result.Phase.Status, result.Phase.Bottleneck));
        Assert.Null(result["latencyP99"]);
        Sim.Near(1000, result.Metric("throughput"), 0.01);
    }

    [Fact]
    public void Open_loop_latency_counts_the_wait_for_a_client()
    {
        CaseResult result = Sim.Run(Queue, "workload.rate=500", "workload.clients=1");

        Assert.Equal((Status.Ok, "rate"), (result.Phase.Status, result.Phase.Bottleneck));
        Sim.Near(0.0015, result.Metric("latencyMean"), 0.05);
    }

    [Fact]
    public void Cached_gets_are_limited_by_the_cores()
    {
        CaseResult result = Sim.Run(
            Cached,
            "workload.mix.get=1",
            "host.cores=4",
            "host.cpu.operation=10us",
            "host.cpu.comparison=0ns"
        );

        Sim.Near(400_000, result.Metric("throughput"), 0.01);
        Assert.Equal("cpu", result.Phase.Bottleneck);
    }

    // A sync is a write and a flush, of 1 ms each. With many clients, half are in one sync while the rest gather for
    // the next.
    [Theory]
    [InlineData(1, 500)]
    [InlineData(32, 8000)]
    public void Synced_commits_share_a_flush(int clients, double throughput)
    {
        CaseResult result = Sim.Run(
            Cached,
            "workload.mix.put=1",
            "engines.sync=commit",
            $"workload.clients={clients}",
            "devices={\"type\":\"simple\",\"latency\":\"1ms\"}"
        );

        Sim.Near(throughput, result.Metric("throughput"), 0.03);
    }

    [Fact]
    public void A_full_device_is_a_result()
    {
        CaseResult result = Sim.Run(Cached, "workload.mix.insert=1", "run.operations=200k", "devices.capacity=8MiB");

        Assert.Equal(Status.OutOfSpace, result.Phase.Status);
    }

    [Fact]
    public void A_hash_index_refuses_scans()
    {
        CaseResult result = Sim.Run(Cached, "engines={\"type\":\"index-log\",\"index\":\"hash\"}", "workload=ycsb-e");

        Assert.Equal(Status.Unsupported, result.Phase.Status);
        Assert.Contains("cannot scan", Assert.Single(result.Warnings));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(7)]
    [InlineData(64)]
    public void Raw_fits_a_drive_exactly_at_any_scale(int scale)
    {
        CaseResult result = Sim.Run(
            Queue,
            "data.rows=100003",
            "devices={\"type\":\"nvme-ssd\",\"capacity\":409612288}",
            $"run.scale={scale}",
            "workload.mix={\"put\":1}"
        );

        Assert.Equal(Status.Ok, result.Phase.Status);
    }

    [Fact]
    public void Phases_share_one_database_and_replace_the_mix()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            {{Cached}},
            'phases': [
              { 'name': 'grow', 'warmup': 0, 'workload': { 'mix': { 'insert': 1 } } },
              { 'name': 'read', 'workload': { 'mix': { 'get': 1 } } }
            ]
            """
        );

        Assert.Equal(["grow", "read"], results.Select(result => result.Phase.Phase));
        Sim.Near(30_000 * 122, results[1].Metric("databaseSize"), 0.03);
        Assert.Null(results[1]["operations.insert.throughput"]);
    }

    [Fact]
    public void A_cold_cache_is_reported_as_drift_and_automatic_warm_up_cures_it()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Cached,
            "data.rows=500k",
            "workload.mix.get=1",
            "run.operations=4000",
            "sweep.run.warmup=[0,\"auto\"]"
        );

        Assert.Contains(results[0].Warnings, warning => warning.StartsWith("Not steady", StringComparison.Ordinal));
        Assert.Equal(0, results[1].Metric("readsPerOp"), 0.001);
    }

    [Fact]
    public void The_operating_system_caches_what_the_block_cache_misses()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 100000 },
            'workload': { 'mix': { 'get': 1 } },
            'host': { 'memory': '1GiB', 'cache': '1MiB' },
            'engines': ['lsm-leveled']
            """
        );

        Assert.InRange(result.Metric("readsPerOp"), 0.85, 1);
        Assert.Equal(0, result.Metric("deviceReadsPerOp"), 0.001);
    }

    [Fact]
    public void A_duration_is_that_of_the_full_system()
    {
        CaseResult result = Sim.Run(Queue, "data.rows=1M", "run.scale=50", "run.duration=10min");

        Assert.Equal(600, result.Metric("elapsed"), 0.001);
        Sim.Near(600_000, result.Metric("operationCount"), 0.001);
    }
}
