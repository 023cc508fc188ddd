using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// One index as a log-structured merge tree, after LevelDB and RocksDB: memtables above sorted runs, which a policy merges.
/// Snapshots, merge operators and range deletes are left out.
/// </summary>
internal sealed class LsmTree : IIndex, ISelfChecking
{
    private readonly LsmEngine _engine;
    private readonly Store _store;
    private readonly Steps _steps;
    private readonly int _keySize;
    private readonly double _memtableSize;
    private readonly MergingIterator _iterator;
    private readonly Stack<Memtable> _spareMemtables = new();

    // Oldest first. The last takes the writes; the others are sealed.
    private readonly List<Memtable> _memtables = [new()];

    public LsmTree(LsmEngine engine, IndexSpec spec, CompactionPolicy policy)
    {
        (_engine, _store, _steps, _keySize, Policy) = (engine, engine.Store, engine.Store.Context.Steps, spec.KeySize, policy);
        Format = new FileFormat(engine.Settings, spec.KeySize);
        Throttle = new WriteThrottle(engine.Settings, _store.Context.Scale);
        _iterator = new MergingIterator(this, _steps);
        _memtableSize = _store.Context.Scale.Shrink(engine.Settings.MemtableSize);
        _store.Context.Memory.Add(MemoryUse.Memtables, (long)_memtableSize * engine.Settings.Memtables);
    }

    public CompactionPolicy Policy { get; }

    public FileFormat Format { get; }

    public WriteThrottle Throttle { get; }

    public bool HasTombstones { get; private set; }

    public int SealedMemtables => _memtables.Count - 1;

    public Memtable OldestMemtable => _memtables[0];

    public long OldestUnsaved => OldestMemtable.Count == 0 ? long.MaxValue : OldestMemtable.Since;

    public bool Get(long key, out Entry entry)
    {
        for (int i = _memtables.Count - 1; i >= 0; i--)
        {
            if (_memtables[i].Count > 0)
            {
                _steps.SearchAtFullSize(_memtables[i].Count);
                if (_memtables[i].Get(key, out entry))
                {
                    return !entry.IsTombstone;
                }
            }
        }

        foreach (Run run in Policy.Runs)
        {
            _steps.Search(run.Count);
            int place = run.Find(key);
            if (place < run.Count && run.File(place) is var file && file.Range.Low <= key && Get(file, key, out entry))
            {
                return !entry.IsTombstone;
            }
        }

        entry = default;
        return false;
    }

    public void Put(long key, Entry entry)
    {
        Memtable memtable = _memtables[^1];
        if (memtable.Count == 0)
        {
            memtable.Since = _store.Log.Position;
        }

        _store.Log.Record(_keySize + entry.Length);
        _steps.SearchAtFullSize(memtable.Count);
        memtable.Add(key, entry, _keySize + entry.Length + _engine.Settings.MemtableOverhead);
        if (memtable.Bytes >= _memtableSize)
        {
            SealMemtable();
        }
    }

    public void Delete(long key)
    {
        HasTombstones = true;
        Put(key, Entry.Tombstone);
    }

    public void Seek(long key)
    {
        _iterator.Reset();
        for (int i = _memtables.Count - 1; i >= 0; i--)
        {
            if (_memtables[i].Count > 0)
            {
                _steps.SearchAtFullSize(_memtables[i].Count);
                _iterator.Add(_memtables[i].Ordered(), key);
            }
        }

        foreach (Run run in Policy.Runs)
        {
            _steps.Search(run.Count);
            if (_iterator.Add(run, key) is { } file)
            {
                _steps.SearchAtFullSize(file.Count);
            }
        }
    }

    public bool Next(out long key, out Entry entry) => _iterator.Next(out key, out entry);

    /// <summary>Gets the block that holds an entry into the cache, and returns the place after the block's last entry.</summary>
    public int ReadBlock(SortedFile file, int place)
    {
        int number = file.BlockOf(place, Format);
        ref Block block = ref file.BlockAt(number);
        _store.Fetch(ref block.Frame, file.Id + number, file.File, block.Offset, block.Length);
        return block.End;
    }

    public void SealMemtable()
    {
        if (_memtables[^1].Count > 0)
        {
            _memtables.Add(_spareMemtables.TryPop(out Memtable? spare) ? spare : new Memtable());
            _engine.Changed(this);
        }
    }

    public void DropOldestMemtable()
    {
        OldestMemtable.Clear();
        _spareMemtables.Push(OldestMemtable);
        _memtables.RemoveAt(0);
    }

    public IndexShape Describe()
    {
        Scale scale = _store.Context.Scale;
        List<Run> runs = Policy.Runs;

        // The one read that a get is allowed goes to the oldest run. Above it, a file needs its filter or else all its data.
        double needed = runs.Sum(run => run.Files().Sum(
            file => file.Sizes.Index + (run == runs[^1] ? 0 : file.Sizes.Filter > 0 ? file.Sizes.Filter : file.Sizes.Data)));
        LevelShape[] levels = [.. runs.Select(run => run.Level).Prepend(0).Distinct().Select((level, number) => new LevelShape(
            $"L{number}", runs.Where(run => run.Level == level).Sum(run => run.Count), scale.Grow(runs.Where(run => run.Level == level).Sum(run => run.Bytes))))];
        return new IndexShape(
            scale.Grow(needed), new Dictionary<string, double> { ["levels"] = levels.Length, ["runs"] = runs.Count, ["files"] = runs.Sum(run => run.Count) }, levels);
    }

    public void CheckInvariants()
    {
        foreach (Run run in Policy.Runs)
        {
            long[] keys = [.. run.Files().SelectMany(file => file.Keys.Take(file.Count))];
            Invariant.Require(keys.Length > 0 && keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second), "keys ascend along a run");
            Invariant.Require(run.Files().All(file => file.Range == new KeyRange(file.Keys[0], file.Last)), "a file's range is its keys'");
            Invariant.Require(run.Files().Select(file => run.Find(file.Last)).SequenceEqual(Enumerable.Range(0, run.Count)), "a run finds its files");
            Invariant.Require(run.Bytes == run.All().Bytes, "a run counts its bytes");
        }

        Invariant.Require(Policy.Runs.Zip(Policy.Runs.Skip(1)).All(pair => pair.First.Level <= pair.Second.Level), "older runs lie deeper");
    }

    private bool Get(SortedFile file, long key, out Entry entry)
    {
        int place = file.LowerBound(key, file.Range.Low, file.Range.High);
        bool found = file.Keys[place] == key;
        entry = found ? file.Entries[place] : default;
        if (file.Sizes.Filter > 0)
        {
            bool passes = found || Format.IsFalsePositive(file, key);
            _steps.ProbeFilter(found, passes);
            if (!passes)
            {
                return false;
            }
        }

        _steps.SearchAtFullSize(file.Count);
        ReadBlock(file, place);
        return found;
    }
}
