using IndexSim.Host;
using IndexSim.Host.Running;

namespace IndexSim.Tests;

public class ValueSizeTests
{
    [Theory]
    [InlineData("'valueDistribution': 'uniform'", 0, 400)]
    [InlineData("'valueDistribution': 'uniform', 'maxValueSize': 250", 150, 250)]
    [InlineData(
        "'valueDistribution': 'logNormal', 'valueSigma': 2, 'maxValueSize': 1000, "
            + "'secondaryIndexes': [{ 'keySize': 8 }]",
        8,
        1000
    )]
    public void Sizes_keep_their_mean_and_bounds_and_live_bytes_stay_exact(string data, int smallest, int largest)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 20000, 'valueSize': 200, {{data}} },
            'workload': { 'mix': { 'put': 4, 'insert': 1, 'delete': 1 } },
            'engines': [{ 'type': 'btree-clustered', 'pageSize': 1024 }],
            'run': { 'scale': 1 }
            """
        );
        new CountRunner(machine).Run(new PhaseState(machine, machine.Spec.Phases[0], 0), 20_000);
        List<int> sizes = [];
        IIndex index = machine.Dataset.Indexes[0];
        index.Seek(0);
        while (index.Next(out _, out Entry entry))
        {
            sizes.Add(entry.Length);
        }

        Assert.Equal((smallest, largest), (sizes.Min(), sizes.Max()));
        Sim.Near(200, sizes.Average(), 0.03);
        Assert.Equal(sizes.Sum(size => 16 + size), machine.Dataset.LiveBytes);
    }
}
