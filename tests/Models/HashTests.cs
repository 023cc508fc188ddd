namespace IndexSim.Tests;

public class HashTests
{
    // A cache of a few pages, so that every page that a get touches is a read.
    private const string Gets = """
        'data': { 'rows': 20000 }, 'host': { 'cache': '16KiB' }, 'workload': { 'mix': { 'get': 1 } },
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 0, 'operations': 10000 }
        """;

    private const string Linear = Gets + ", 'engines': [{ 'type': 'hash-linear', 'pageSize': '4KiB' }]";
    private const string Extendible = Gets + ", 'engines': [{ 'type': 'hash-extendible', 'pageSize': '4KiB' }]";

    private const string Silt = """
        'data': { 'rows': 100000 }, 'workload': { 'mix': { 'get': 1, 'put': 1 } }, 'engines': [{ 'type': 'silt' }],
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 0, 'operations': 120000 }
        """;

    public static string[] TinyEngines { get; } =
    [
        "'type': 'hash-linear', 'pageSize': 512, 'logSize': '64KiB'",
        "'type': 'hash-linear', 'pageSize': '1KiB', 'logSize': '64KiB', 'splitOnOverflow': true, 'sync': 'commit'",
        "'type': 'hash-extendible', 'pageSize': 512, 'logSize': '64KiB', 'maxSlotsPerBucket': 4",
        "'type': 'berkeleydb-hash', 'pageSize': 512, 'logSize': '64KiB', 'splitRows': 6",
        "'type': 'gdbm', 'blockSize': 512",
        "'type': 'gdbm', 'blockSize': 512, 'coalesceFreeSpace': true, 'centralFreeList': true, 'sync': 'commit'",
        "'type': 'silt', 'partitions': 2, 'logSlots': 64, 'hashStoresPerMerge': 4, 'tagBits': 6, 'mergeThreads': 2",
    ];

    [Fact]
    public void Linear_hashing_reads_more_in_the_middle_of_a_round_of_splits()
    {
        // At a load of 0.8, 512 buckets hold 13,500 rows.
        int[] sizes = [13_600, 21_000, 27_000];
        CaseResult[] round = [.. sizes.Select(rows => Sim.Run(Linear, $"data.rows={rows}"))];
        double[] reads = [.. round.Select(result => result.Metric("readsPerOp"))];

        Assert.InRange(round[1].Metric("structure.splitShare"), 0.5, 0.6);
        Assert.InRange(reads[0], 0.99, 1.03);
        Assert.InRange(reads[1], reads[0] + 0.08, 1.25);
        Assert.InRange(reads[2], 0.99, 1.03);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_miniature_stands_at_the_same_place_in_its_round(bool splitOnOverflow)
    {
        string split = splitOnOverflow ? "true" : "false";
        CaseResult At(int scale) =>
            Sim.Run(Linear, "data.rows=160000", $"run.scale={scale}", $"engines.splitOnOverflow={split}");
        CaseResult full = At(1);
        CaseResult miniature = At(8);

        double tolerance = splitOnOverflow ? 0.05 : 0.005;
        Assert.Equal(full.Metric("structure.splitShare"), miniature.Metric("structure.splitShare"), tolerance);
        Sim.Near(full.Metric("structure.leafPages"), miniature.Metric("structure.leafPages"), 0.03);
    }

    [Fact]
    public void Extendible_hashing_reads_one_page_and_averages_ln_2_full_over_a_doubling()
    {
        IEnumerable<int> sizes = Enumerable.Range(0, 8).Select(step => (int)(12_000 * Math.Pow(2, step / 8.0)));
        CaseResult[] doubling = [.. sizes.Select(rows => Sim.Run(Extendible, $"data.rows={rows}"))];
        double[] fills = [.. doubling.Select(result => result.Metric("structure.leafFill"))];

        Assert.All(doubling, result => Assert.InRange(result.Metric("readsPerOp"), 0.98, 1));
        Sim.Near(Math.Log(2), fills.Average(), 0.03);
        Assert.True(fills.Max() - fills.Min() > 0.08);
    }

    [Fact]
    public void The_directory_doubles_with_the_table()
    {
        CaseResult small = Sim.Run(Extendible, "data.rows=16000");
        CaseResult large = Sim.Run(Extendible, "data.rows=32000");

        Assert.Equal(small.Metric("structure.directoryDepth") + 1, large.Metric("structure.directoryDepth"));
        Assert.Equal(2 * small.Metric("memory.indexes"), large.Metric("memory.indexes"));
    }

    [Theory]
    [InlineData(Linear)]
    [InlineData(Extendible)]
    public void A_large_value_costs_its_own_pages_after_the_bucket(string table) =>
        Sim.Near(1 + 3, Sim.Run(table, "data.valueSize=10000", "data.rows=8000").Metric("readsPerOp"), 0.05);

    [Fact]
    public void Silt_needs_under_a_byte_a_key_and_about_one_read_a_get()
    {
        CaseResult result = Sim.Run(Silt);
        double memory = result.Metric("memory.indexes") + result.Metric("memory.filters");

        Assert.InRange(memory / 100_000, 0.4, 0.8);
        Sim.Near(memory / (100_000 * 116), result.Metric("cacheAmp"), 0.001);
        Assert.InRange(result.Metric("operations.get.readsPerOp"), 0.99, 1.01);

        // The log, a hash store that is 93% full, and a partition of 25,000 for each 31 stores of 123, in records of
        // 120 B.
        Sim.Near((1 + (1 / 0.93) + (25_000.0 / 31 / 123)) * 120 / 116, result.Metric("writeAmp"), 0.1);
    }

    // Records of 1 KiB end on page boundaries, so a log can be wholly written by the time that a failed insert freezes
    // it.
    [Fact]
    public void A_miniature_of_silt_keeps_its_signature()
    {
        CaseResult result = Sim.Run(
            Silt,
            "data.rows=100M",
            "data.keySize=20",
            "data.valueSize=1000",
            "run.scale=1024",
            "run.operations=60M"
        );

        Assert.InRange((result.Metric("memory.indexes") + result.Metric("memory.filters")) / 100e6, 0.4, 0.8);
        Assert.InRange(result.Metric("operations.get.readsPerOp"), 0.99, 1.01);
    }

    [Fact]
    public void Short_tags_make_silt_read_the_wrong_records()
    {
        CaseResult result = Sim.Run(Silt, "engines.tagBits=8");

        Sim.Near(1 + (15.5 * 8 * 0.93 / 256), result.Metric("operations.get.readsPerOp"), 0.06);
    }

    [Fact]
    public void Silt_stops_writes_until_its_logs_are_converted()
    {
        var machine = Sim.Load(
            """
            'data': { 'loadOrder': 'none' },
            'engines': [{ 'type': 'silt', 'partitions': 1, 'logSlots': 64 }],
            'run': { 'scale': 1 }
            """
        );
        for (int key = 0; key < 200; key++)
        {
            machine.Dataset.Indexes[0].Put(Key.At(key), new Entry(100, 0));
        }

        Assert.Equal(0, machine.Store.WriteRateLimit);
        machine.FinishJobs();
        Assert.Equal(double.PositiveInfinity, machine.Store.WriteRateLimit);
    }
}
