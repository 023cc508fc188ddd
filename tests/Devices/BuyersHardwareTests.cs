namespace IndexSim.Tests;

/// <summary>What stands between an engine and its drives: a controller's cache, and a cloud's limits.</summary>
public sealed class BuyersHardwareTests
{
    private const string Volume = """
        'data': { 'rows': 100000, 'valueSize': 4096 },
        'workload': { 'mix': { 'get': 1 }, 'clients': 64 },
        'engines': 'raw',
        'devices': { 'type': 'cloud-volume', 'iops': 1000, 'latency': '100us' },
        'run': { 'scale': 1, 'warmup': 0, 'duration': '10s' }
        """;

    private const string Commits = """
        'data': { 'rows': 20000 },
        'host': { 'cache': '64MiB' },
        'workload': { 'mix': { 'put': 1 }, 'clients': 1 },
        'engines': { 'type': 'lsm-leveled', 'sync': 'commit' },
        'devices': { 'type': 'hdd', 'capacity': '100GB', 'count': 2, 'raid': 1 },
        'run': { 'scale': 1, 'warmup': 1000, 'operations': 20000 }
        """;

    private static double Iops(params string[] overrides) => Sim.Run(Volume, overrides).Metric("throughput");

    [Fact]
    public void A_controllers_cache_takes_a_commit_off_the_disks()
    {
        Assert.InRange(Sim.Run(Commits).Metric("latencyP50"), 8e-3, 25e-3);
        Assert.InRange(Sim.Run(Commits, "devices.controllerCache=512MiB").Metric("latencyP99"), 50e-6, 100e-6);
    }

    [Fact]
    public void A_full_cache_takes_random_writes_no_faster_than_the_disks_do()
    {
        string[] writes = ["workload.mix={\"put\":1}", "devices=hdd", "run.warmup=5000", "run.duration=60s"];

        Assert.InRange(Iops([.. writes, "devices.controllerCache=4MiB"]) / Iops(writes), 0.6, 1.2);
    }

    [Theory]
    [InlineData("host.volumeIops=2500", 2500, "instanceIops")]
    [InlineData("host.volumeThroughput=8MiB/s", 2048, "instanceBandwidth")]
    public void An_instances_limit_holds_for_all_of_its_volumes(string limit, double iops, string bottleneck)
    {
        CaseResult result = Sim.Run(Volume, "devices.count=4", limit);

        Sim.Near(iops, result.Metric("throughput"), 0.01);
        Assert.Equal(bottleneck, result.Phase.Bottleneck);
    }

    // Full credits are 6,000 requests, on top of the 10,000 that ten seconds earn.
    [Theory]
    [InlineData(0, 1, 1000)]
    [InlineData(1, 1, 1600)]
    [InlineData(1, 4, 1600)]
    public void A_volume_bursts_until_its_credits_are_spent(double balance, int scale, double iops)
    {
        string[] bursting = ["devices.burstIops=3000", "devices.burstTime=2s", $"devices.burstBalance={balance}"];
        CaseResult result = Sim.Run(Volume, [.. bursting, $"run.scale={scale}"]);

        Sim.Near(iops, result.Metric("throughput"), 0.01);
        Assert.Equal(balance > 0, result.Warnings.Any(warning => warning.Contains("burst credits")));
    }

    [Fact]
    public void Queued_neighbours_count_as_one_request()
    {
        string[] sequential = ["workload.distribution=sequential", "devices.largestIo=16KiB"];

        Sim.Near(1000, Iops(sequential), 0.01);
        Sim.Near(4000, Iops([.. sequential, "devices.mergesRequests=true"]), 0.02);
        Sim.Near(1000, Iops("devices.mergesRequests=true"), 0.01);
    }

    [Theory]
    [InlineData("devices.maxIops=400", 400)]
    [InlineData("devices.maxIopsPerGiB=300", 600)]
    [InlineData("devices.maxThroughput=2MiB/s", 512)]
    public void A_volume_runs_at_its_providers_ceiling(string ceiling, double iops) =>
        Sim.Near(iops, Iops("devices.capacity=2GiB", ceiling), 0.01);
}
