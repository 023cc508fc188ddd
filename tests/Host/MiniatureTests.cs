namespace IndexSim.Tests;

/// <summary>A small version of benchmarks/Miniature, to the same limits.</summary>
public class MiniatureTests
{
    private const string Lsm = "'memtableSize': '2MiB', 'fileSize': '2MiB', 'baseLevelSize': '8MiB'";

    private static readonly (string Metric, double Limit)[] Figures =
    [
        ("spaceAmp", 0.05),
        ("readsPerOp", 0.05),
        ("comparisonsPerOp", 0.05),
        ("writeAmp", 0.08),
        ("flashAmp", 0.1),
        ("throughput", 0.1),
        ("operations.get.latencyP99", 0.3),
    ];

    // The tiered LSM's cycle is two rewrites of every row, and its run needs several.
    [Theory]
    [InlineData("'type': 'btree-clustered'", "uniform", 300)]
    [InlineData("'type': 'btree-nonclustered'", "zipfian", 300)]
    [InlineData($"'type': 'lsm-leveled', {Lsm}", "zipfian", 280)]
    [InlineData($"'type': 'lsm-tiered', 'fanout': 4, {Lsm}", "uniform", 700, "4M")]
    [InlineData("'type': 'index-log', 'segmentSize': '2MiB'", "uniform", 480)]
    public void A_miniature_agrees_with_the_full_size(
        string engine,
        string distribution,
        int megabytes,
        string operations = "600k"
    )
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            'data': { 'rows': '300k', 'valueSize': 400, 'loadOrder': 'random' },
            'host': { 'cache': '24MiB' },
            'workload': { 'distribution': '{{distribution}}' },
            'engines': { {{engine}} },
            'devices': { 'type': 'nvme-ssd', 'capacity': '{{megabytes}}MB', 'eraseBlockSize': '4MiB' },
            'run': { 'operations': '{{operations}}' },
            'sweep': { 'run.scale': [1, 8] }
            """
        );

        Assert.All(Figures, figure =>
        {
            double full = results[0].Metric(figure.Metric);
            double miniature = results[1].Metric(figure.Metric);
            double error = Math.Abs((miniature / full) - 1);
            Assert.True(error <= figure.Limit, $"{figure.Metric} is {miniature} for {full}");
        });
    }

    [Fact]
    public void Doublewrite_batches_mix_with_pages_on_flash_at_any_scale()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            """
            'data': { 'rows': '300k', 'valueSize': 400, 'loadOrder': 'random' },
            'host': { 'cache': '24MiB' },
            'workload': { 'mix': { 'put': 1 } },
            'engines': { 'type': 'btree-clustered', 'doublewrite': true },
            'devices': { 'type': 'nvme-ssd', 'capacity': '300MB', 'eraseBlockSize': '16MiB' },
            'run': { 'mode': 'count', 'operations': '200k' },
            'sweep': { 'run.scale': [1, 16] }
            """
        );

        Sim.Near(results[0].Metric("flashAmp"), results[1].Metric("flashAmp"), 0.03);
    }

    [Fact]
    public void Chance_gaps_between_a_few_large_rows_do_not_split_files()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            """
            'data': { 'rows': '300k', 'valueSize': 2000 },
            'workload': { 'mix': { 'put': 1 }, 'distribution': 'uniform' },
            'devices': 'hdd',
            'engines': { 'type': 'rocksdb', 'memtableSize': '1MiB', 'fileSize': '1MiB', 'baseLevelSize': '4MiB' },
            'run': { 'mode': 'count', 'operations': '600k' },
            'sweep': { 'run.scale': [1, 16] }
            """
        );

        Sim.Near(results[0].Metric("structure.files"), results[1].Metric("structure.files"), 0.05);
        Sim.Near(results[0].Metric("writeAmp"), results[1].Metric("writeAmp"), 0.05);
    }

    [Theory]
    [InlineData("'run': { 'scale': 4096 }", "is above the")]
    [InlineData("'run': { 'scale': 2 }, 'engines': 'postgres'", "full-page writes")]
    [InlineData("'run': { 'scale': 2 }, 'engines': 'fractal-tree'", "writes too little")]
    public void A_miniature_outside_what_was_checked_says_so(string body, string warning) =>
        Assert.Contains(warning, Assert.Single(Sim.Parse(body).Cases[0].Warnings));
}
