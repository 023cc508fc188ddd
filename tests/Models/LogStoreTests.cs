namespace IndexSim.Tests;

/// <summary>What sets each of the named index+log engines apart.</summary>
public class LogStoreTests
{
    private const string TinyWiscKey =
        "'type': 'wisckey', 'segmentSize': '8KiB', 'memtableSize': '4KiB', 'fileSize': '2KiB', "
        + "'blockSize': 512, 'baseLevelSize': '8KiB'";
    private const string TinyForestDb =
        "'type': 'forestdb', 'segmentSize': '8KiB', 'pageSize': 512, 'writeBufferKeys': 64";

    public static string[] TinyEngines { get; } =
    [
        TinyWiscKey,
        TinyForestDb + ", 'maxSpaceAmp': 3",
        "'type': 'bitcask', 'segmentSize': '8KiB'",
        "'type': 'faster', 'segmentSize': '8KiB'",
        "'type': 'faster', 'segmentSize': '8KiB', 'sync': 'commit'",
    ];

    // The index costs as much for a large value as for a small one.
    [Theory]
    [InlineData(TinyWiscKey)]
    [InlineData(TinyForestDb)]
    public void Write_amplification_falls_as_values_grow(string engine)
    {
        double WriteAmp(int size) =>
            Run(engine, "'put': 1", $"data.valueSize={size}", "engines.segmentSize=64KiB").Metric("writeAmp");
        double small = WriteAmp(16);
        double medium = WriteAmp(256);
        double large = WriteAmp(4096);

        Assert.True(small > 2 * medium && medium > 1.1 * large, $"{small}, {medium}, {large}");
    }

    [Theory]
    [InlineData(TinyWiscKey)]
    [InlineData(TinyForestDb)]
    public void A_scan_pays_a_read_for_each_row(string engine)
    {
        CaseResult result = Run(
            engine,
            "'scan': 1",
            "workload.scanLength=64",
            "workload.scanLengths=fixed",
            "run.operations=200",
            "run.warmup=0"
        );

        Assert.InRange(result.Metric("readsPerOp"), 55, 75);
    }

    [Fact]
    public void Prefetching_shortens_a_scan()
    {
        double Throughput(int prefetch) =>
            Run(
                    TinyWiscKey,
                    "'scan': 1",
                    $"engines.scanPrefetch={prefetch}",
                    "workload.scanLength=64",
                    "workload.scanLengths=fixed",
                    "workload.clients=1",
                    "run.mode=timed",
                    "run.operations=100",
                    "run.warmup=0"
                )
                .Metric("throughput");

        Assert.True(Throughput(32) > 2 * Throughput(1));
    }

    [Fact]
    public void A_trie_does_not_grow_with_its_keys()
    {
        double Leaves(string engine, int keySize) =>
            Run(engine, "'get': 1", $"data.keySize={keySize}", "run.operations=10", "run.warmup=0")
                .Metric("structure.leafPages");

        Assert.Equal(Leaves(TinyForestDb, 16), Leaves(TinyForestDb, 64));
        Assert.True(Leaves("'type': 'index-log', 'pageSize': 512", 64) > 4 * Leaves(TinyForestDb, 64));
    }

    [Fact]
    public void A_trie_has_sub_trees_only_where_keys_share_a_chunk()
    {
        Host.Machine machine = Sim.Load(
            $"'data': {{ 'loadOrder': 'none' }}, 'engines': [{{ {TinyForestDb} }}], 'run': {{ 'scale': 1 }}"
        );
        var expected = new SortedSet<long>();
        IIndex index = machine.Store.Open(new IndexSpec("test", 16, 10, () => expected.Count));
        var random = new RandomStream(1, "keys");
        for (int call = 0; call < 20_000; call++)
        {
            long slot = random.NextBelow(20);
            long key = Key.At(slot, slot % 4 == 0 ? random.NextBelow(2000) : 7);
            if (call % 3 == 0 && expected.Remove(key))
            {
                index.Delete(key);
            }
            else
            {
                expected.Add(key);
                index.Put(key, new Entry(10, 0));
            }

            machine.Background.Drain();
        }

        List<long> scanned = [];
        index.Seek(Key.At(1, 8));
        while (index.Next(out long key, out _))
        {
            scanned.Add(key);
        }

        ((ISelfChecking)index).CheckInvariants();
        Assert.Equal(expected.Where(key => key >= Key.At(1, 8)), scanned);
        Assert.Equal(5, index.Describe().Structure["subTrees"]);
    }

    [Fact]
    public void A_larger_write_buffer_writes_fewer_nodes()
    {
        double Nodes(int keys) =>
            Run(TinyForestDb, "'put': 1", $"engines.writeBufferKeys={keys}", "run.operations=2000", "run.warmup=0")
                .Metric("writtenPerOp.checkpoint");

        Assert.True(Nodes(8) > 3 * Nodes(512));
    }

    [Theory]
    [InlineData("bitcask", 16, 60.5)]
    [InlineData("bitcask", 100, 144.5)]
    [InlineData("faster", 16, 64.0 / 7)]
    [InlineData("faster", 100, 64.0 / 7)]
    public void A_hash_index_takes_memory_for_each_key(string engine, int keySize, double bytes)
    {
        CaseResult result = Run(
            $"'type': '{engine}'",
            "'get': 1",
            $"data.keySize={keySize}",
            "run.operations=10",
            "run.warmup=0"
        );

        Sim.Near(4000 * bytes, result.Metric("memory.indexes"), 0.001);
    }

    [Fact]
    public void A_lower_merge_trigger_trades_writes_for_space()
    {
        CaseResult Merging(string trigger) =>
            Run("'type': 'bitcask', 'segmentSize': '8KiB'", "'put': 1", $"engines.mergeTrigger={trigger}");
        CaseResult eager = Merging("0.25");
        CaseResult lazy = Merging("0.6");

        Assert.InRange(eager.Metric("spaceAmp"), 1.12, 1.12 / 0.75);
        Assert.True(lazy.Metric("spaceAmp") > eager.Metric("spaceAmp"));
        Assert.True(eager.Metric("writeAmp") > 1.5 * lazy.Metric("writeAmp"));
    }

    [Theory]
    [InlineData(0.9, 100, false)]
    [InlineData(0.9, 1000, true)]
    [InlineData(0, 100, true)]
    public void Hot_updates_write_nothing_while_they_fit_in_the_mutable_tail(double mutable, int hotRows, bool writes)
    {
        string share = mutable.ToString(System.Globalization.CultureInfo.InvariantCulture);
        Host.Machine machine = Sim.Load(
            $$"""
            'data': { 'loadOrder': 'none' }, 'host': { 'cache': '64KiB' }, 'run': { 'scale': 1 },
            'engines': [{ 'type': 'faster', 'segmentSize': '8KiB', 'mutableShare': {{share}} }]
            """
        );
        IIndex index = machine.Store.Open(new IndexSpec("test", 16, 100, () => 4000));
        long StoredAfter(int puts, int rows)
        {
            for (int put = 0; put < puts; put++)
            {
                index.Put(Key.At(put % rows), new Entry(100, (uint)put));
                machine.Background.Drain();
            }

            return machine.Device.BytesStored;
        }

        StoredAfter(4000, 4000);
        long afterOnePass = StoredAfter(hotRows, hotRows);
        long afterMany = StoredAfter(5000, hotRows);
        Assert.Equal(writes, afterOnePass < afterMany);
    }

    // The scenario's own table has half of the cache, so the tail holds 264 records, 237 of them mutable. An LRU cache
    // would keep row 0.
    [Theory]
    [InlineData(0, 3)]
    [InlineData(3745, 0)]
    [InlineData(3999, 0)]
    public void The_tail_is_the_only_cache(int row, int misses)
    {
        Host.Machine machine = Sim.Load(
            """
            'data': { 'loadOrder': 'none' },
            'host': { 'cache': '64KiB' },
            'engines': [{ 'type': 'faster', 'segmentSize': 512 }],
            'run': { 'scale': 1 }
            """
        );
        IIndex index = machine.Store.Open(new IndexSpec("test", 16, 100, () => 4000));
        for (int put = 0; put < 4000; put++)
        {
            index.Put(Key.At(put), new Entry(100, 0));
            machine.Background.Drain();
        }

        var tally = new Tally();
        machine.Steps.Begin(tally, null);
        Assert.All(Enumerable.Repeat(Key.At(row), 3), key => Assert.True(index.Get(key, out _)));
        Assert.Equal(misses, tally[Counter.Misses]);
    }

    private static CaseResult Run(string engine, string mix, params string[] overrides) =>
        Sim.Run(
            $$"""
            'data': { 'rows': 4000, 'loadOrder': 'random' },
            'host': { 'cache': '16KiB' },
            'workload': { 'mix': { {{mix}} } },
            'engines': { {{engine}} },
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 8000, 'operations': 8000 }
            """,
            overrides
        );
}
