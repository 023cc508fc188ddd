using IndexSim.Core;

namespace IndexSim.Models.Silt;

/// <summary>Sorts a partition's hash stores and merges them with its sorted store. Tombstones end here.</summary>
internal sealed class SiltMerger(SiltEngine engine) : SiltWorker(engine)
{
    private readonly Dictionary<long, Entry> _newest = [];
    private long[] _keys = [];
    private SortedStore _output = new(engine.Store.Context.Files.Create());
    private int _hashStores;

    public override string Pool => "compaction";

    protected override SiltPartition? Pick()
    {
        SiltPartition? best = null;
        foreach (SiltPartition partition in Engine.Partitions)
        {
            if (!partition.IsMerging && Engine.IsMergeDue(partition) && partition.HashStores > (best?.HashStores ?? 0))
            {
                best = partition;
            }
        }

        return best;
    }

    protected override double Start(SiltPartition partition)
    {
        partition.IsMerging = true;
        _hashStores = partition.HashStores;
        _newest.Clear();
        long entries = 0;
        for (int i = 0; i < _hashStores; i++)
        {
            CuckooStore store = partition.Stores[i];
            Read(store.HashFile, store.HashBytes);
            entries += store.Table.Count;
            for (int slot = 0; slot < store.Table.Slots; slot++)
            {
                if (store.Table.IsUsed(slot))
                {
                    _newest[store.Table[slot].Key] = store.Table[slot].Entry;
                }
            }
        }

        Merge(partition);
        Read(partition.Sorted.File, partition.Sorted.Bytes);
        Write(_output.File, _output.Bytes, Cause.Compaction);
        double sortComparisons = entries * Math.Log2(Engine.Miniature.AtFullSize(entries));
        return sortComparisons + _newest.Count + partition.Sorted.Count;
    }

    protected override void Finish(SiltPartition partition)
    {
        _output = partition.FinishMerge(_output, _hashStores);
        partition.Index.Show("hash stores are merged into the sorted store");
    }

    private void Merge(SiltPartition partition)
    {
        Arrays.Reserve(ref _keys, _newest.Count);
        _newest.Keys.CopyTo(_keys, 0);
        Span<long> keys = _keys.AsSpan(0, _newest.Count);
        keys.Sort();
        SortedStore old = partition.Sorted;
        int next = 0;
        int place = 0;
        while (next < keys.Length || place < old.Count)
        {
            bool isNew = next < keys.Length && (place == old.Count || keys[next] <= old.Keys[place]);
            long key = isNew ? keys[next] : old.Keys[place];
            Entry entry = isNew ? _newest[key] : old.Entries[place];
            if (isNew)
            {
                next++;
            }

            if (old.HasAt(place, key))
            {
                place++;
            }

            if (!entry.IsTombstone)
            {
                _output.Add(key, entry, partition.Bytes(entry));
            }
        }
    }
}
