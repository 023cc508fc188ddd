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

    // The indexes and filters take about 2.7 MiB, so these caches lie on both sides of the point at which they fit.
    [Theory]
    [InlineData("'cache': '1.5MiB'", true)]
    [InlineData("'cache': '3MiB'", true)]
    [InlineData("'cache': '5MiB'", true)]
    [InlineData("'cache': '1MiB', 'memory': '7MiB'", false)]
    public void Indexes_and_filters_stay_cached_as_long_as_at_full_size(string host, bool isDirect)
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            'data': { 'rows': '1M', 'keySize': 8, 'valueSize': 40, 'compactAfterLoad': true },
            'host': { {{host}} },
            'workload': { 'mix': { 'get': 1 }, 'distribution': 'zipfian', 'theta': 1.1 },
            'engines': { 'type': 'myrocks', 'bloomBitsPerKey': 20, 'fileSize': '1MiB', 'memtableSize': '1MiB' },
            'run': { 'mode': 'count', 'warmup': '200k', 'operations': '200k' },
            'sweep': { 'run.scale': [1, 8] }
            """,
            $"engines.directIo={(isDirect ? "true" : "false")}"
        );

        Sim.Near(results[0].Metric("readsPerOp"), results[1].Metric("readsPerOp"), 0.05);
        Sim.Near(results[0].Metric("bytesReadPerOp"), results[1].Metric("bytesReadPerOp"), 0.1);
    }

    // With the smaller cache an undo page is evicted between two uses, and with the larger it is not.
    [Theory]
    [InlineData("40MiB", true)]
    [InlineData("200MiB", false)]
    public void Undo_pages_are_evicted_as_often_as_at_full_size(string cache, bool isEvicted)
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            'data': { 'rows': '300k', 'valueSize': 2000 },
            'host': { 'cache': '{{cache}}' },
            'workload': { 'mix': { 'get': 19, 'update': 1 } },
            'engines': { 'type': 'innodb', 'cachePolicy': 'lru' },
            'run': { 'mode': 'count', 'warmup': '800k', 'operations': '400k' },
            'sweep': { 'run.scale': [1, 16] }
            """
        );

        Sim.Near(results[0].Metric("writeAmp"), results[1].Metric("writeAmp"), 0.08);
        Assert.Equal(isEvicted, results[1].Warnings.Any(note => note.StartsWith("Undo pages are")));
    }

    [Fact]
    public void A_miniatures_interval_covers_its_spread_across_seeds()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            """
            'data': { 'rows': '4096k', 'valueSize': 400, 'loadOrder': 'random' },
            'host': { 'cache': '256MiB' },
            'workload': { 'distribution': 'zipfian' },
            'engines': 'postgres',
            'run': { 'mode': 'count', 'scale': 256 },
            'sweep': { 'seed': '1..6' }
            """
        );

        foreach (string metric in new[] { "readsPerOp", "writeAmp" })
        {
            double mean = results.Average(result => result.Metric(metric));
            double[] gaps = [.. results.Select(result => Math.Abs(result.Metric(metric) - mean))];
            double[] widths = [.. results.Select(result => result.Phase.Confidence[metric])];
            Assert.All(gaps.Zip(widths), seed => Assert.True(seed.First <= seed.Second, metric));
            Assert.True(widths.Average() < 4 * gaps.Max(), $"The interval of {metric} is too wide to be of use.");
        }
    }

    [Theory]
    [InlineData("'run': { 'scale': 4096 }", "is above the")]
    [InlineData("'run': { 'scale': 2 }, 'engines': 'postgres'", "full-page writes")]
    [InlineData("'run': { 'scale': 2 }, 'engines': 'fractal-tree'", "writes too little")]
    public void A_miniature_outside_what_was_checked_says_so(string body, string warning) =>
        Assert.Contains(warning, Assert.Single(Sim.Parse(body).Cases[0].Warnings));
}
