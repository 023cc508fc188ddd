namespace IndexSim.Tests;

/// <summary>Figures that have to stay lawful at the edges of a run, and the notes that say when they mislead.</summary>
public class MeasurementTests
{
    // The memtables fill in under 2 ms, and the first flush then takes 50 ms.
    private const string LongStall = """
        'data': { 'rows': 5000 },
        'workload': { 'mix': { 'put': 1 }, 'clients': 16 },
        'engines': { 'type': 'lsm-leveled', 'memtableSize': '256KiB' },
        'devices': { 'type': 'simple', 'latency': '50ms' },
        'run': { 'warmup': 0 }
        """;

    [Fact]
    public void Operations_that_have_not_finished_count_in_latency()
    {
        CaseResult result = Sim.Run(LongStall, "run.duration=40ms");

        Sim.Near(16, result.Metric("inFlight"), 1e-6);
        Assert.InRange(result.Metric("latencyMax"), 0.035, 0.040);
        Sim.Near(16, result.Metric("throughput") * result.Metric("latencyMean"), 0.01);
        Assert.Contains(result.Warnings, note => note.Contains("latencies may be too low"));
    }

    // The stall starts after 37 ms, in the second half of the run, so the queue is not taken for an overload.
    [Fact]
    public void Arrivals_that_are_waiting_for_a_client_count_in_latency()
    {
        CaseResult result = Sim.Run(LongStall, "run.duration=70ms", "workload.rate=100k");
        double stall = result.Metric("stallShare") * 0.070;

        // A queue that grows evenly for a time t holds half of its final length on average.
        Assert.Equal(Status.Ok, result.Phase.Status);
        Sim.Near(100_000 * stall * stall / 2 / 0.070, result.Metric("inFlight"), 0.1);
        Sim.Near(stall, result.Metric("latencyP99"), 0.1);
    }

    [Fact]
    public void A_timeline_is_even_in_time_and_reaches_zero_in_a_stall()
    {
        CaseResult result = Sim.Run(LongStall, "run.operations=8000");
        IReadOnlyList<double> times = result.Phase.Timeline["time"];
        IReadOnlyList<double> throughput = result.Phase.Timeline["throughput"];

        Assert.All(times.Index(), end => Sim.Near(times[^1] * (end.Index + 1) / 40, end.Item, 1e-9));
        Assert.True(throughput.Count(rate => rate == 0) > 20);
        Sim.Near(result.Metric("throughput"), throughput.Average(), 1e-9);
        Assert.Equal(8000, result.Phase.Timeline["operations"][^1]);
    }

    [Theory]
    [InlineData("0.1s")]
    [InlineData("0.32s")]
    [InlineData("1s")]
    public void A_drive_wears_by_its_own_writes_when_the_log_has_a_device(string duration)
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 16 },
            'workload': { 'mix': { 'put': 1 } },
            'engines': { 'type': 'lsm-leveled', 'memtableSize': '4MiB' },
            'devices': { 'type': 'sata-ssd', 'logDevice': 'cloud-volume' },
            'run': { 'scale': 16, 'warmup': 0 }
            """,
            $"run.duration={duration}"
        );
        double dataPerOperation = result.Metric("writeAmp") * 116;
        double dataPerDay = dataPerOperation * result.Metric("throughput") * 86_400 / 1e12;

        // Each tiny file is also padded to a page, by the miniature's share of one.
        Assert.InRange(result.Metric("endurance.terabytesPerDay"), dataPerDay, 3 * dataPerDay);
        Assert.True(result.Metric("lifeYears") > 0);
    }

    [Fact]
    public void The_bottleneck_is_a_pool_of_threads_that_never_rests_and_not_the_clients()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 1000 },
            'workload': { 'mix': { 'put': 1 }, 'clients': 32 },
            'engines': { 'type': 'lsm-leveled', 'sync': 'commit' },
            'devices': { 'type': 'simple', 'latency': '1ms', 'parallelism': 64 },
            'run': { 'warmup': 100, 'operations': 3000 }
            """
        );

        Assert.True(result.Metric($"utilisation.{result.Phase.Bottleneck}") > 0.99);
    }

    [Fact]
    public void A_figure_never_falls_by_more_than_all_of_it()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 20000 },
            'host': { 'cache': '1GiB' },
            'workload': { 'mix': { 'get': 1 } },
            'engines': 'lsm-leveled',
            'run': { 'mode': 'count', 'warmup': 0, 'operations': 1500 }
            """
        );

        Assert.Matches(@"^Not steady: .* readsPerOp -\d\d%\.$", Assert.Single(result.Warnings));
    }

    [Theory]
    [InlineData("'type': 'btree-clustered', 'sync': 'commit'", "walAmp")]
    [InlineData("'type': 'lsm-leveled', 'memtableSize': '64KiB'", "readsPerOp, comparisonsPerOp and spaceAmp")]
    [InlineData("'type': 'btree-cow', 'checkpointInterval': '1s'", "Timers never fire")]
    public void Count_mode_names_the_figures_that_differ_from_timed_mode(string engine, string phrase)
    {
        string scenario = $$"""
            'data': { 'rows': 2000 },
            'engines': { {{engine}} },
            'run': { 'mode': 'count', 'warmup': 0, 'operations': 4000 }
            """;
        bool HasNote(params string[] overrides) =>
            Sim.Run(scenario, overrides).Warnings.Any(note => note.StartsWith("Count mode") && note.Contains(phrase));

        Assert.True(HasNote());
        Assert.False(HasNote("run.mode=timed"));
        Assert.False(HasNote("workload.mix.get=1"));
    }
}
