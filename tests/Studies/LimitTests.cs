using IndexSim.Studies.Running;

namespace IndexSim.Tests;

public class LimitTests
{
    [Theory]
    [InlineData(
        "'data': { 'rows': '1M', 'valueSize': '4KiB' }, 'workload': { 'mix': { 'scan': 1 }, 'scanLength': "
            + "'1M', 'clients': '100k' }, 'run': { 'scale': 1 }",
        "simulator's memory"
    )]
    [InlineData("'sweep': { 'seed': '1..6000' }", "limit of 10,000 cases")]
    [InlineData(
        "'data': { 'rows': '20B' }, 'engines': { 'type': 'lsm-rolling', 'components': 2 }",
        "Use more components"
    )]
    public void A_study_past_a_limit_is_refused(string body, string advice) =>
        Assert.Contains(advice, Assert.Single(Assert.Throws<InputException>(() => Sim.Parse(body)).Problems).Message);

    [Theory]
    [InlineData("raw", "'operations': '100M'")]
    [InlineData("innodb", "'duration': '90y'")]
    public void A_nearly_idle_run_that_would_outlast_the_clock_or_only_tick_is_stopped(string engine, string length)
    {
        CaseResult result = Sim.Run(
            $"'data': {{ 'rows': 100 }}, 'engines': '{engine}', 'workload': {{ 'rate': 0.001 }}, 'run': "
                + $"{{ 'scale': 1, 'warmup': 0, {length} }}"
        );

        Assert.Equal(Status.Unsupported, result.Phase.Status);
        Assert.Contains("Raise workload.rate", Assert.Single(result.Phase.Warnings));
    }

    [Theory]
    [InlineData("get", "100s")]
    [InlineData("insert", "10s")]
    public void A_timed_run_that_turns_out_far_faster_than_planned_is_stopped(string call, string duration)
    {
        CaseResult result = Sim.Run(
            $"'data': {{ 'rows': 100, 'valueSize': 1 }}, 'engines': 'raw', 'workload': {{ 'mix': {{ '{call}': "
                + $"1 }}, 'clients': 64 }}, "
                + $"'devices': {{ 'type': 'simple', 'latency': '10ns', 'parallelism': 64, 'capacity': "
                + $"'1TB' }}, 'run': {{ 'scale': 1, 'warmup': 0, 'duration': '{duration}' }}"
        );

        Assert.Equal(Status.Unsupported, result.Phase.Status);
        Assert.Contains("Raise run.scale", Assert.Single(result.Phase.Warnings));
    }

    [Fact]
    public void A_case_that_does_not_fit_beside_another_waits_and_one_alone_always_starts()
    {
        var gate = new MemoryGate(10);

        // With the token already cancelled, a case that would wait throws.
        var cancelled = new CancellationToken(canceled: true);
        bool Beside(double first, double second) =>
            gate.Run(first, () => gate.Run(second, () => true, cancelled), cancelled);

        Assert.Throws<OperationCanceledException>(() => Beside(6, 6));
        Assert.True(Beside(6, 4));
        Assert.True(gate.Run(99, () => true, cancelled));
    }

    [Fact]
    public void Problems_in_the_sweep_come_with_the_others()
    {
        const string Body =
            "'data': { 'x': 1 },\n'sweep': { 'engines.fanuot': [4],\n'host.cores': [1, 'many',\n'lots'] }";

        InputException refusal = Assert.Throws<InputException>(() => Sim.Parse(Body));

        Assert.Equal([1, 2, 3, 4], refusal.Problems.Select(problem => problem.Origin.Line));
    }
}
