using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>
/// Extendible hashing as GNU dbm 1.23 does it. A bucket holds only slots, each of which points to a record elsewhere in
/// the file, and it splits when they are all taken. It leaves out collisions of the 31-bit hash, and reorganisation.
/// </summary>
internal sealed class GdbmTable : IIndex, ISelfChecking
{
    private readonly GdbmSettings _settings;
    private readonly Store _store;
    private readonly GdbmMiniature _miniature;
    private readonly FileSpace _space;
    private readonly GdbmFile _file;
    private readonly int _keySize;
    private readonly Stack<uint> _freeRecords = new();
    private (Extent Place, Entry Value)[] _records = [];
    private uint _recordCount;
    private SlotBucket[] _directory;
    private Extent _directoryPlace;
    private long _nextId;
    private int _buckets = 1;

    public GdbmTable(Store store, IndexSpec spec, GdbmSettings settings, GdbmMiniature miniature)
    {
        _settings = settings;
        _store = store;
        _miniature = miniature;
        _keySize = spec.KeySize;
        _nextId = store.Cache.NewIds();
        _space = new FileSpace(settings, store.Context.Space);
        _file = new GdbmFile(store, _space, settings.BlockSize);
        _directoryPlace = _space.Grow(settings.BlockSize);
        var first = new SlotBucket(_space.Grow(settings.BlockSize), depth: 0) { Id = _nextId++ };
        first.Free.Add(_space.Grow(settings.BlockSize), joinsNeighbours: false);
        _directory = [.. Enumerable.Repeat(first, settings.BlockSize / GdbmSettings.AddressSize)];
        store.Context.Memory.Add(MemoryUse.Indexes, _directoryPlace.Size);
    }

    public bool Get(long key, out Entry entry)
    {
        bool found = Find(key, out SlotBucket bucket, out int place);
        entry = found ? _records[bucket.Entries[place].Tag].Value : default;
        return found;
    }

    public void Put(long key, Entry entry)
    {
        int size = _keySize + entry.Length;
        bool found = Find(key, out SlotBucket bucket, out int place);
        uint record = found ? bucket.Entries[place].Tag : NewRecord();
        Extent extent = _records[record].Place;
        if (extent.Size != size)
        {
            _space.Free(bucket.Free, extent);
            extent = _space.Allocate(bucket.Free, size);
        }

        _records[record] = (extent, entry);
        if (!found)
        {
            bucket = MakeRoom(bucket, key);
            bucket.Insert(bucket.LowerBound(key), key, new Entry(0, record, EntryKind.Reference));
        }

        _file.Write(extent);
        EndChange(bucket);
    }

    public void Delete(long key)
    {
        if (!Find(key, out SlotBucket bucket, out int place))
        {
            return;
        }

        uint record = bucket.Entries[place].Tag;
        _space.Free(bucket.Free, _records[record].Place);
        _records[record] = default;
        _freeRecords.Push(record);
        bucket.RemoveAt(place);
        bucket.CachedKey = SlotBucket.NoKey;
        EndChange(bucket);
    }

    public void Seek(long key) => throw HashTable.CannotScan();

    public bool Next(out long key, out Entry entry) => throw new InvalidOperationException("No scan was started.");

    // The one read that a get is allowed goes to the record, so every bucket has to be cached.
    public IndexShape Describe()
    {
        double buckets = _miniature.AtFullSize(_buckets);
        double directory = _miniature.AtFullSize(new ScaledBytes(_directoryPlace.Size));
        double slotBytes = buckets * _settings.BlockSize;
        long rows = _recordCount - _freeRecords.Count;
        var structure = new Dictionary<string, double>
        {
            [Metric.Buckets.Key] = buckets,
            [Metric.LeafFill.Key] = (double)rows / _buckets / _settings.SlotsPerBucket,
            [Metric.DirectoryDepth.Key] = Math.Log2(directory / GdbmSettings.AddressSize),
        };
        double records = Math.Max(0, _miniature.AtFullSize(new ScaledBytes(_space.Length)) - directory - slotBytes);
        List<LevelShape> levels =
        [
            new("directory", 1, directory),
            new("buckets", buckets, slotBytes),
            new("records", records / _settings.BlockSize, records),
        ];
        return new IndexShape(directory + slotBytes, structure, levels);
    }

    public void CheckInvariants()
    {
        SlotBucket[] buckets = [.. _directory.Distinct()];
        Invariant.Require(buckets.Length == _buckets, "every bucket is in the directory");
        Invariant.Require(buckets.All(bucket => bucket.Count <= _settings.SlotsPerBucket), "no bucket is overfull");
        Invariant.Require(
            buckets.All(bucket => bucket.Keys.Take(bucket.Count).All(key => BucketOf(key) == bucket)),
            "a key is in the bucket that its hash names"
        );
        IEnumerable<Extent> records = _records.Select(record => record.Place).Where(place => place.Size > 0);
        IEnumerable<Extent> inUse = records.Concat(buckets.Select(bucket => bucket.Block)).Append(_directoryPlace);
        Extent[] inOrder = [.. inUse.OrderBy(extent => extent.Address)];
        Invariant.Require(
            inOrder.Zip(inOrder.Skip(1)).All(pair => pair.First.End <= pair.Second.Address),
            "no two things lie at one place in the file"
        );
    }

    private SlotBucket BucketOf(long key) => _directory[(int)BucketFile.HashOf(key) & (_directory.Length - 1)];

    // A slot has the key's hash and not the key, so even a write has to read the record to be sure of it.
    private bool Find(long key, out SlotBucket bucket, out int place)
    {
        bucket = BucketOf(key);
        _file.Read(bucket);
        place = bucket.LowerBound(key);
        if (!bucket.HasAt(place, key))
        {
            return false;
        }

        _file.ReadRecord(bucket, key, _records[bucket.Entries[place].Tag].Place);
        _store.Context.Steps.Compare(1);
        return true;
    }

    private uint NewRecord()
    {
        if (!_freeRecords.TryPop(out uint record))
        {
            record = _recordCount++;
            Arrays.Reserve(ref _records, (int)_recordCount);
        }

        return record;
    }

    private void EndChange(SlotBucket bucket)
    {
        _file.Write(bucket);
        _file.WriteHeaderIfChanged();
    }

    /// <summary>Returns the key's bucket, which has a free slot.</summary>
    private SlotBucket MakeRoom(SlotBucket bucket, long key)
    {
        while (bucket.Count == _settings.SlotsPerBucket)
        {
            Split(bucket, key);
            bucket = BucketOf(key);
        }

        return bucket;
    }

    // Both halves go to new blocks. One inherits the free extents, and the other is given a block to cut records from.
    private void Split(SlotBucket bucket, long key)
    {
        int bit = 1 << bucket.Depth;
        SlotBucket low = NewBucket(bucket);
        SlotBucket high = NewBucket(bucket);
        Extent oldDirectory = bit == _directory.Length ? DoubleDirectory(bucket) : default;
        for (int place = 0; place < bucket.Count; place++)
        {
            bool isHigh = ((int)BucketFile.HashOf(bucket.Keys[place]) & bit) != 0;
            (isHigh ? high : low).Append(bucket, place, 1);
        }

        high.Free.Add(_space.Allocate(bucket.Free, _settings.BlockSize), joinsNeighbours: false);
        while (bucket.Free.Count > 0)
        {
            FreeList heir = bucket.Free.IsFull ? high.Free : low.Free;
            heir.Add(bucket.Free.TakeAt(0), joinsNeighbours: false);
        }

        int lowBits = (int)BucketFile.HashOf(key) & (bit - 1);
        for (int slot = lowBits; slot < _directory.Length; slot += bit)
        {
            _directory[slot] = (slot & bit) == 0 ? low : high;
        }

        SlotBucket other = BucketOf(key) == low ? high : low;
        other.Free.Add(bucket.Block, _settings.CoalesceFreeSpace);
        _space.Free(BucketOf(key).Free, oldDirectory);
        _file.Drop(bucket);
        _file.Write(other);
        _buckets++;
        for (long i = _store.IsLoading ? 0 : _miniature.DirectoryCopies; i > 0; i--)
        {
            _file.Write(_directoryPlace);
        }
    }

    private SlotBucket NewBucket(SlotBucket parent)
    {
        var bucket = new SlotBucket(_space.Allocate(parent.Free, _settings.BlockSize), parent.Depth + 1)
        {
            Id = _nextId++,
        };
        _file.Create(bucket);
        return bucket;
    }

    /// <summary>Returns where the directory was.</summary>
    private Extent DoubleDirectory(SlotBucket bucket)
    {
        Extent old = _directoryPlace;
        _store.Context.Memory.Add(MemoryUse.Indexes, old.Size);
        _directory = [.. _directory, .. _directory];
        _directoryPlace = _space.Allocate(bucket.Free, 2 * old.Size);
        return old;
    }
}
