using IndexSim.Core;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.Silt;

/// <summary>
/// The stores for one range of hashes, and the memory and space that they hold. A newer store hides an older one.
/// </summary>
internal sealed class SiltPartition(SiltEngine engine, SiltIndex index, int keySize)
{
    // Assumed: a record header that says that a log is complete.
    private const int EndMarkSize = 4;

    private readonly StoreContext _context = engine.Store.Context;
    private readonly SiltSettings _settings = engine.Settings;
    private readonly AppendLog _log = new(engine.Store, Cause.ValueLog);
    private readonly Stack<CuckooStore> _spare = new();

    public SiltIndex Index => index;

    /// <summary>Oldest first: hash stores, frozen logs, and the log that takes writes, if one is open.</summary>
    public List<CuckooStore> Stores { get; } = [];

    public SortedStore Sorted { get; private set; } = new(engine.Store.Context.Files.Create());

    public int HashStores { get; private set; }

    public int FrozenLogs => Stores.Count - HashStores - (_log.Head is null ? 0 : 1);

    public bool IsMerging { get; set; }

    public long LogSlots => engine.Miniature.LogSlots(Sorted.Count);

    public long MemoryBytes =>
        TrieBytes + Stores.Sum(store => TagBytes(store) + (store.IsConverted ? 0 : OffsetBytes(store)));

    private long TrieBytes => (long)Math.Ceiling(Sorted.Count * _settings.TrieBytesPerKey);

    public int Bytes(Entry entry) => keySize + entry.Length + _settings.RecordOverhead;

    public bool Get(HashedKey key, out Entry entry)
    {
        for (int i = Stores.Count - 1; i >= 0; i--)
        {
            int slot = Find(Stores[i], key);
            if (slot >= 0)
            {
                entry = Stores[i].Table[slot].Entry;
                return !entry.IsTombstone;
            }
        }

        return GetSorted(key, out entry);
    }

    public void Put(HashedKey key, Entry entry)
    {
        CuckooStore store = _log.Head is null ? OpenLog() : Stores[^1];
        var record = new SlotRecord(key.Key, entry, store.Log.Bytes);
        int slot = Find(store, key);
        if (slot >= 0)
        {
            store.LiveBytes -= Bytes(store.Table[slot].Entry);
            store.Table[slot] = record;
        }
        else if (!store.Table.TryAdd(key, record))
        {
            Freeze();
            Put(key, entry);
            return;
        }

        int bytes = Bytes(entry);
        _log.Append(bytes);
        _context.Space.Add(bytes);
        store.LiveBytes += bytes;
        store.Records++;

        // A small table would fill further than a real one before an insert failed.
        bool isTableFull = store.Table.Count >= SiltSettings.Occupancy * store.Table.Slots;
        bool isLogFull = store.Records >= (long)SiltSettings.MostRecordsPerSlot * store.Table.Slots;
        if (isTableFull || isLogFull)
        {
            Freeze();
        }
    }

    public void Freeze()
    {
        if (_log.Head is null)
        {
            return;
        }

        // The mark also keeps the log from counting as written, and being cleared, while it is still queued.
        _log.Append(EndMarkSize);
        _context.Space.Add(EndMarkSize);
        _log.Seal();
        index.Show("a log store is frozen");
    }

    /// <summary>The oldest frozen log's hash store has been written.</summary>
    public void FinishConversion()
    {
        CuckooStore store = Stores[HashStores];
        HashStores++;
        _context.Memory.Add(MemoryUse.Indexes, -TagBytes(store) - OffsetBytes(store));
        _context.Memory.Add(MemoryUse.Filters, TagBytes(store));
        _context.Space.Add(-store.Log.Bytes);
        store.Log.Clear();
        store.IsConverted = true;
    }

    /// <summary>
    /// Replaces the sorted store and the oldest hash stores with their merge. Returns the old sorted store, emptied.
    /// </summary>
    public SortedStore FinishMerge(SortedStore merged, int hashStores)
    {
        SortedStore old = Sorted;
        long oldTrie = TrieBytes;
        for (int i = 0; i < hashStores; i++)
        {
            _context.Memory.Add(MemoryUse.Filters, -TagBytes(Stores[i]));
            _context.Space.Add(-Stores[i].HashBytes);
            Stores[i].HashFile.Truncate();
            _spare.Push(Stores[i]);
        }

        Stores.RemoveRange(0, hashStores);
        Sorted = merged;
        HashStores -= hashStores;
        IsMerging = false;
        _context.Memory.Add(MemoryUse.Indexes, TrieBytes - oldTrie);
        _context.Space.Add(-old.Bytes);
        old.Clear();
        return old;
    }

    private static long OffsetBytes(CuckooStore store) => (long)store.Table.Slots * CuckooStore.OffsetSize;

    private long TagBytes(CuckooStore store) => (long)Math.Ceiling(store.Table.Slots * _settings.TagSize);

    private CuckooStore OpenLog()
    {
        CuckooStore store = _spare.TryPop(out CuckooStore? spare) ? spare : new CuckooStore(_context.Files);
        store.Table.Reset(LogSlots);
        store.Records = 0;
        store.LiveBytes = 0;
        store.IsConverted = false;
        _context.Memory.Add(MemoryUse.Indexes, TagBytes(store) + OffsetBytes(store));
        Stores.Add(store);
        _log.Open(store.Log);
        return store;
    }

    private bool GetSorted(HashedKey key, out Entry entry)
    {
        entry = default;
        if (Sorted.Count == 0)
        {
            return false;
        }

        // The trie holds only enough bits to tell its own keys apart, so it leads any other key to some record too.
        int place = Math.Min(Sorted.LowerBound(key.Key), Sorted.Count - 1);
        int length = Bytes(Sorted.Entries[place]);
        _context.Steps.Compute(_settings.TrieLookup.Nanoseconds);
        _context.Steps.Compare(1);
        long rank = Hash.Below(key.Bits, Sorted.Count);
        long offset = rank * (Sorted.Bytes - length) / Math.Max(1, Sorted.Count - 1);
        Read(Sorted.File, offset, length);
        bool found = Sorted.Keys[place] == key.Key;
        entry = found ? Sorted.Entries[place] : default;
        return found;
    }

    // A matching tag may be another key's, and only the record can tell.
    private int Find(CuckooStore store, HashedKey key)
    {
        Span<int> slots = stackalloc int[2 * CuckooTable.Ways];
        int matches = store.Table.Match(key, slots);
        int found = -1;
        for (int i = 0; i < matches && found < 0; i++)
        {
            ReadSlot(store, slots[i]);
            _context.Steps.Compare(1);
            if (store.Table[slots[i]].Key == key.Key)
            {
                found = slots[i];
            }
        }

        _context.Steps.ProbeFilter(keyIsPresent: found >= 0, passed: matches > 0);
        return found;
    }

    private void ReadSlot(CuckooStore store, int slot)
    {
        SlotRecord record = store.Table[slot];
        int length = Bytes(record.Entry);
        if (store.IsConverted)
        {
            long offset = slot * (store.HashBytes - length) / (store.Table.Slots - 1);
            Read(store.HashFile, offset, length);
        }
        else if (record.Offset + length <= store.Log.Written)
        {
            Read(store.Log.File, record.Offset, length);
        }
    }

    private void Read(IFile file, long offset, int length)
    {
        _context.Steps.Miss(length);
        file.Read(offset, length);
    }
}
