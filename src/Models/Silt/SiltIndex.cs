using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Silt;

/// <summary>
/// SILT (Lim, Fan, Andersen and Kaminsky, SOSP 2011). Writes go to a log store, which becomes a hash store when its
/// table is full, and many hash stores are merged into one sorted store. Each stage needs less memory for a key than
/// the one before. The cuckoo tables are real, so wasted reads come from tags that match. The trie is only its size and
/// its time. It leaves out the sort's temporary files, the indirection that records of varying size need, and recovery.
/// </summary>
internal sealed class SiltIndex : IIndex, ISelfChecking
{
    private readonly SiltEngine _engine;
    private readonly SiltPartition[] _partitions;

    public SiltIndex(SiltEngine engine, IndexSpec spec)
    {
        _engine = engine;
        _partitions = new SiltPartition[engine.Settings.Partitions];
        for (int i = 0; i < _partitions.Length; i++)
        {
            _partitions[i] = new SiltPartition(engine, this, spec.KeySize);
        }

        engine.Partitions.AddRange(_partitions);
    }

    public bool Get(long key, out Entry entry) => PartitionOf(key).Get(Hashed(key), out entry);

    public void Put(long key, Entry entry) => PartitionOf(key).Put(Hashed(key), entry);

    public void Delete(long key) => Put(key, Entry.Tombstone);

    public void Seek(long key) =>
        throw new CaseStoppedException(
            Status.Unsupported,
            "SILT keeps its keys in the order of their hashes, so it cannot scan. Use a B-tree or an LSM."
        );

    public bool Next(out long key, out Entry entry) => throw new InvalidOperationException("No scan was started.");

    public IndexShape Describe()
    {
        SiltMiniature miniature = _engine.Miniature;
        CuckooStore[] logStores = Stores(isConverted: false);
        CuckooStore[] hashStores = Stores(isConverted: true);
        LevelShape logs = new(
            "log stores",
            logStores.Length,
            miniature.AtFullSize(logStores.Sum(store => store.Log.Bytes))
        );
        LevelShape hashes = new(
            "hash stores",
            hashStores.Length,
            miniature.AtFullSize(hashStores.Sum(store => store.HashBytes))
        );
        LevelShape sorted = new(
            "sorted stores",
            _partitions.Count(partition => partition.Sorted.Count > 0),
            miniature.AtFullSize(_partitions.Sum(partition => partition.Sorted.Bytes))
        );
        return new IndexShape(
            miniature.AtFullSize(_partitions.Sum(partition => partition.MemoryBytes)),
            new Dictionary<string, double>
            {
                [Metric.LogStores.Key] = logs.Count,
                [Metric.HashStores.Key] = hashes.Count,
                [Metric.SortedKeys.Key] = miniature.AtFullSize(_partitions.Sum(partition => partition.Sorted.Count)),
            },
            [logs, hashes, sorted]
        );
    }

    public IReadOnlyList<PictureRow> Draw()
    {
        IEnumerable<SiltPartition> merged = _partitions.Where(partition => partition.Sorted.Count > 0);
        return
        [
            new("log", [.. Stores(isConverted: false).Select(Names)]),
            new("hash", [.. Stores(isConverted: true).Select(Names)]),
            new("sorted", [.. merged.Select(partition => partition.Sorted.Names())]),
        ];
    }

    public void Show(string story) => _engine.Store.Context.Steps.Watcher?.Invoke(new Picture(story, Draw()));

    public void CheckInvariants()
    {
        MemoryBudget memory = _engine.Store.Context.Memory;
        Invariant.Require(
            _engine.Partitions.Sum(partition => partition.MemoryBytes)
                == memory[MemoryUse.Indexes] + memory[MemoryUse.Filters],
            "the memory charged is what the stores hold"
        );
        foreach (SiltPartition partition in _partitions)
        {
            CheckSorted(partition.Sorted);
            for (int i = 0; i < partition.Stores.Count; i++)
            {
                CuckooStore store = partition.Stores[i];
                Invariant.Require(store.IsConverted == (i < partition.HashStores), "logs are converted in order");
                CheckStore(store, partition);
            }
        }
    }

    // A log is drawn in the order of its writes, and a hash store in that of its slots.
    private static string[] Names(CuckooStore store)
    {
        IEnumerable<SlotRecord> records = store.Contents();
        if (!store.IsConverted)
        {
            records = records.OrderBy(record => record.Offset);
        }

        return [.. records.Select(record => PictureRow.Name(record.Key, record.Entry))];
    }

    private static void CheckSorted(SortedStore sorted)
    {
        long[] keys = sorted.Keys[..sorted.Count];
        Invariant.Require(
            keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second),
            "a sorted store has each key once"
        );
        Invariant.Require(
            !sorted.Entries.Take(keys.Length).Any(entry => entry.IsTombstone),
            "a sorted store has no tombstones"
        );
    }

    private void CheckStore(CuckooStore store, SiltPartition partition)
    {
        Invariant.Require(
            store.Contents().Sum(record => (long)partition.Bytes(record.Entry)) == store.LiveBytes,
            "a store counts its bytes"
        );
        int[] slots = new int[2 * CuckooTable.Ways];
        foreach (SlotRecord record in store.Contents())
        {
            int matches = store.Table.Match(Hashed(record.Key), slots);
            int copies = slots.Take(matches).Count(slot => store.Table[slot].Key == record.Key);
            Invariant.Require(copies == 1, "a key is once in one of its two buckets");
        }
    }

    private CuckooStore[] Stores(bool isConverted) =>
        [.. _partitions.SelectMany(partition => partition.Stores).Where(store => store.IsConverted == isConverted)];

    private HashedKey Hashed(long key) => HashedKey.Of(key, _engine.Settings.TagBits);

    // A hash of its own, so that a partition's keys still spread over all its buckets.
    private SiltPartition PartitionOf(long key) => _partitions[Hash.Below(Hash.Mix(key, 1), _partitions.Length)];
}
