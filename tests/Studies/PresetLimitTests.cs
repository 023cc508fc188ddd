namespace IndexSim.Tests;

public class PresetLimitTests
{
    [Theory]
    [InlineData("'capacity': '1TiB', 'iops': 500000", "at most 80,000 IOPS")]
    [InlineData("'capacity': '20GiB', 'iops': 16000", "16,000 IOPS need 32 GiB")]
    [InlineData("'throughput': '8GiB/s'", "at most 2,000 MiB/s")]
    [InlineData("'capacity': '100TiB'", "at most 65,536 GiB")]
    public void A_volume_that_is_not_sold_gets_a_note(string figures, string note) =>
        Assert.Contains(note, Assert.Single(VolumeNotes(figures)), StringComparison.Ordinal);

    [Fact]
    public void The_smallest_volume_has_its_baseline() => Assert.Empty(VolumeNotes("'capacity': '1GiB'"));

    [Fact]
    public void Each_flush_of_a_commit_takes_its_time()
    {
        static double Throughput(int flushes) =>
            Sim.Parse(
                    $"'engines': {{ 'type': 'raw', 'flushCommits': true, 'flushesPerCommit': {flushes} }},"
                        + "'devices': { 'type': 'nvme-ssd', 'flushLatency': '5ms' }, 'data': { 'rows': 100 },"
                        + "'workload': { 'mix': { 'put': 1 }, 'clients': 1 }, 'run': { 'warmup': 0, 'operations': 50 }"
                )
                .Run(cancellation: TestContext.Current.CancellationToken)
                .Results[0]
                .Metric("throughput");

        Sim.Near(8, Throughput(1) / Throughput(8), 0.05);
    }

    private static IEnumerable<string> VolumeNotes(string figures) =>
        Sim.Parse($"'devices': {{ 'type': 'ebs-gp3', {figures} }}, 'data': {{ 'rows': 1000 }}")
            .Cases[0]
            .Warnings.Where(note => note.StartsWith("A volume", StringComparison.Ordinal));
}
