using IndexSim.Host;
using IndexSim.Host.Running;
using IndexSim.Workloads;
using IndexSim.Workloads.Keys;

namespace IndexSim.Tests;

public class DbBenchTests
{
    private const string Small = "'data': { 'rows': 20000 }, 'engines': ['lsm-leveled'], 'devices': ['nvme-ssd']";

    [Theory]
    [InlineData("fillseq", 1, 1)]
    [InlineData("fillrandom", 1, 0.632)]
    [InlineData("fillrandom", 4, 0.632)]
    public void A_fill_makes_one_put_for_each_row_and_random_keys_repeat(string name, int scale, double share)
    {
        Machine machine = Sim.Load($"{Small}, 'workload': 'dbbench-{name}', 'run': {{ 'scale': {scale} }}");
        PhaseResult result = new Simulation(() => machine, _ => { }).Run(machine.Spec.Phases[0]);

        Assert.Equal(20_000, result.Metrics["operationCount"]);
        Sim.Near(share * 20_000 / scale, machine.Dataset.LiveRows, share == 1 ? 0 : 0.02);
    }

    [Fact]
    public void Readrandom_after_fillrandom_misses_one_key_in_e()
    {
        Machine machine = Sim.Load(
            $"{Small}, 'workload': 'dbbench-fillrandom', 'phases': [{{ }}, {{ 'workload': 'dbbench-readrandom' }}]"
        );
        Play(machine, 0);
        Tally reads = Play(machine, 1).Foreground();

        double foundShare = reads[Counter.BytesReturned] / 116 / 20_000;
        Sim.Near(1 / Math.E, 1 - foundShare, 0.03);
    }

    [Fact]
    public void A_seek_reads_a_block_and_returns_nothing()
    {
        Machine machine = Sim.Load($"{Small}, 'workload': 'dbbench-seekrandom', 'host': {{ 'cache': '16KiB' }}");
        Tally cost = Play(machine, 0).Foreground();

        Assert.Equal(0, cost[Counter.BytesReturned]);
        Assert.InRange(cost[Counter.Misses] / 20_000, 0.9, 2);
    }

    [Fact]
    public void The_writer_keeps_its_own_pace_while_the_readers_wait_for_the_device()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 20000 },
            'workload': { 'type': 'dbbench-readwhilewriting', 'clients': 3, 'rate': 200, 'passes': 0.5 },
            'engines': ['raw'],
            'devices': [{ 'type': 'simple', 'latency': '1ms', 'parallelism': 8 }]
            """
        );

        Sim.Near(1000, result.Metric("operations.put.throughput"), 0.01);
        Sim.Near(200, result.Metric("operations.get.throughput"), 0.08);
    }

    [Fact]
    public void In_count_mode_the_writer_takes_one_clients_share()
    {
        CaseResult result = Sim.Run(
            $$"""
            {{Small}},
            'workload': { 'type': 'dbbench-readwhilewriting', 'clients': 3 },
            'run': { 'mode': 'count' }
            """
        );

        Sim.Near(0.25, result.Metric("operations.put.share"), 0.03);
    }

    [Fact]
    public void A_batch_shares_one_sync()
    {
        static double Throughput(int batch)
        {
            CaseResult result = Sim.Run(
                $$"""
                'data': { 'rows': 2000 },
                'workload': { 'type': 'dbbench-fillseq', 'rowsPerTransaction': {{batch}} },
                'engines': [{ 'type': 'lsm-leveled', 'sync': 'commit' }],
                'devices': [{ 'type': 'simple', 'latency': '10ms' }]
                """
            );
            return result.Metric("throughput");
        }

        Sim.Near(10, Throughput(10) / Throughput(1), 0.05);
    }

    // Sigma / (1 - k) is 34.5. Rounding up adds 0.5, and the floor of 10 B about 1.5.
    [Fact]
    public void Mixgraph_writes_values_of_36_bytes()
    {
        Machine machine = Sim.Load($"{Small}, 'workload': {{ 'type': 'dbbench-mixgraph', 'mix': {{ 'put': 1 }} }}");
        Tally cost = Play(machine, 0).Foreground();

        double rowSize = cost[Counter.BytesPut] / 20_000;
        Sim.Near(36.4, rowSize - 16, 0.03);
    }

    // The hottest range weighs 0.7822, of 0.8109 from the first term and 0.1776 from the second.
    [Theory]
    [InlineData(1)]
    [InlineData(64)]
    public void The_hottest_of_thirty_ranges_takes_79_percent(int scale)
    {
        var chooser = new KeyRangeChooser(
            new KeyRangeSettings(),
            new KeySpace(30_000, LoadOrder.Sequential, 1),
            new Scale(scale)
        );
        var random = new RandomStream(1, "test");
        var drawsByRange = Enumerable.Range(0, 20_000).CountBy(_ => chooser.NextPlace(random) / 1000);

        Sim.Near(0.791, drawsByRange.Max(range => range.Value) / 20_000.0, 0.015);
    }

    private static PhaseState Play(Machine machine, int number)
    {
        var phase = new PhaseState(machine, machine.Spec.Phases[number], number);
        new CountRunner(machine).Run(phase, 20_000);
        return phase;
    }
}
