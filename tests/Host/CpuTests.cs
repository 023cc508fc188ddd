using IndexSim.Host;

namespace IndexSim.Tests;

public sealed class CpuTests
{
    private const string Cached = """
        'data': { 'rows': 4000, 'valueSize': 200 },
        'host': { 'cache': '64MiB' },
        'workload': { 'mix': { 'get': 1 }, 'clients': 1 },
        'engines': 'innodb',
        'devices': { 'type': 'simple', 'latency': '1us', 'parallelism': 1024 },
        'run': { 'scale': 1, 'warmup': 4000, 'operations': 4000 }
        """;

    private static double Cpu(params string[] overrides) => Sim.Run(Cached, overrides).Metric("cpuPerOp");

    [Fact]
    public void A_server_costs_several_times_what_a_library_does() =>
        Assert.InRange(Cpu() / Cpu("engines=rocksdb"), 4, 10);

    [Fact]
    public void A_core_of_half_the_speed_takes_twice_as_long() => Sim.Near(2 * Cpu(), Cpu("host.cpu.speed=0.5"), 0.001);

    [Fact]
    public void A_time_that_the_host_gives_replaces_the_engines_and_is_not_scaled()
    {
        double rest = Cpu() - Cpu("engines.statementCpu=10us") + 10e-6;
        double beside = Cpu() - rest;

        Sim.Near(100e-6 + (2 * beside), Cpu("host.cpu.operation=100us", "host.cpu.speed=0.5"), 0.001);
    }

    [Fact]
    public void A_program_that_sets_the_hosts_costs_overrides_every_engine()
    {
        var host = new HostSettings { Cpu = new CpuCosts { Operation = Duration.FromMicroseconds(7) } };
        EngineSettings innoDb = Sim.Parse(Cached).Cases[0].Spec.Engine;

        Assert.Equal(Duration.FromMicroseconds(7), host.CpuFor(innoDb).Operation);
        Assert.Equal(new CpuCosts(), new HostSettings().Cpu);
    }

    [Fact]
    public void Each_row_of_a_scan_has_its_price()
    {
        string[] scans = ["workload.mix={\"scan\":1}", "workload.scanLength=10"];

        Sim.Near(10e-6, Cpu([.. scans, "engines.rowCpu=2us"]) - Cpu([.. scans, "engines.rowCpu=1us"]), 0.01);
    }

    [Fact]
    public void A_round_trip_takes_time_and_no_core()
    {
        CaseResult remote = Sim.Run(Cached, "engines.roundTrip=100us");

        Assert.Equal(Cpu(), remote.Metric("cpuPerOp"));
        Sim.Near(Cpu() + 100e-6, remote.Metric("latencyMean"), 0.001);
    }

    [Theory]
    [InlineData("100us", 0)]
    [InlineData("1ms", 50e-6)]
    public void Only_a_long_wait_ends_with_a_wake_up(string latency, double late)
    {
        string[] misses = ["engines=btree-clustered", "host.cache=64KiB", $"devices.latency={latency}"];
        CaseResult prompt = Sim.Run(Cached, misses);
        CaseResult sleepy = Sim.Run(Cached, [.. misses, "host.cpu.wakeUp=50us"]);

        double added = sleepy.Metric("latencyMean") - prompt.Metric("latencyMean");
        Assert.Equal(late * prompt.Metric("readsPerOp"), added, tolerance: 1e-7);
    }

    [Fact]
    public void Rows_that_share_a_statement_share_its_cost()
    {
        string[] inserts = ["workload={\"type\":\"insert-benchmark\"}", "engines.statementCpu=1ms", "run.mode=count"];

        double apart = Cpu([.. inserts, "workload.rowsPerStatement=1"]);
        Sim.Near(1e-3, apart - Cpu(inserts), 0.01);
    }
}
