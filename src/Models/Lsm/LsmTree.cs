using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Blobs;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>
/// One index as a log-structured merge tree, after LevelDB and RocksDB: memtables above sorted runs, which a policy
/// merges. Snapshots, merge operators and range deletes are left out.
/// </summary>
internal sealed class LsmTree : IIndex, ISelfChecking
{
    /// <summary>The tag of a tombstone that cancels one put, and goes with it.</summary>
    public const uint SingleDeleteTag = 1;

    private readonly LsmEngine _engine;
    private readonly Store _store;
    private readonly Steps _steps;
    private readonly int _keySize;
    private readonly bool _isSecondary;
    private readonly bool _limitsDebt;
    private readonly bool _sealsAtCommit;
    private readonly MemtableWriters _writers;
    private readonly WriteThrottle _throttle;
    private readonly SearchCosts _costs;
    private readonly TableReader _reader;
    private readonly MergingIterator _iterator;
    private readonly RunPrefetcher _prefetcher = new();
    private readonly Stack<Memtable> _spareMemtables = new();

    // Oldest first. The last takes the writes; the others are sealed.
    private readonly List<Memtable> _memtables = [new()];

    public LsmTree(LsmEngine engine, IndexSpec spec, LsmTreeSettings settings)
    {
        _engine = engine;
        NewestMemtable = _memtables[0];
        _store = engine.Store;
        _steps = _store.Context.Steps;
        _keySize = spec.KeySize;
        _isSecondary = spec.IsSecondary;
        Settings = settings.Lsm;
        Miniature = new LsmMiniature(_store.Context, Settings);
        if (settings.Blobs.BlobFiles && !spec.IsSecondary)
        {
            Blobs = new BlobStore(_store, engine.Files.Obsolete, settings.Blobs, Miniature, spec.KeySize);
        }

        int storedValueSize = Blobs?.StoredSize(spec.ValueSize) ?? spec.ValueSize;
        Format = new FileFormat(settings, spec, storedValueSize, Miniature, _store.Context.Data);
        Filters = new FileFilters(Settings, settings.Filters, Miniature.IsFullSize);
        FlushesOldVersions = settings.Flushes.FlushesOldVersions;

        // A miniature's memtable has shrunk and its transactions have not, so one would overfill it by far too much.
        _sealsAtCommit = settings.Flushes.WholeBatches && Miniature.IsFullSize;
        Policy = settings.Compaction.Create(
            new CompactionContext(_store, Settings, Miniature, Format.Codecs, () => LiveBytes(spec, settings.Blobs))
        );
        Policy.ColdLevels = _store.Context.Files.HasColdDevice ? settings.Placement.ColdLevels : 0;
        _limitsDebt = settings.Compaction.LimitsDebt;
        _throttle = new WriteThrottle(Settings, Miniature);

        _writers = settings.Memtable.MemtableWriters;
        _costs = new SearchCosts(_steps, Settings, Miniature) { IsVector = settings.Memtable.VectorMemtable };
        _reader = new TableReader(_store, Settings, Format, Filters, _costs, engine.Files);
        _iterator = new MergingIterator(_reader, _steps, Settings.Merge);
        Costs = new LevelCosts(_steps);
        _store.Context.Memory.Add(MemoryUse.Memtables, Miniature.MemtableSize * Settings.Memtables);
    }

    public LsmEngine Engine => _engine;

    public LsmSettings Settings { get; }

    public LsmMiniature Miniature { get; }

    public CompactionPolicy Policy { get; }

    public FileFormat Format { get; }

    public FileFilters Filters { get; }

    public bool FlushesOldVersions { get; }

    public ScaledBytes Debt => Settings.AutoCompaction ? Policy.Debt : ScaledBytes.Zero;

    public double WriteRateLimit => _throttle.Limit;

    public bool IsUnderPressure => _throttle.IsUnderPressure;

    /// <summary>What a flush of the oldest memtable takes to put it in order.</summary>
    public double ComparisonsToSort => _costs.ComparisonsToSort(OldestMemtable.Count);

    public LevelCosts Costs { get; }

    public BlobStore? Blobs { get; }

    public bool HasTombstones { get; private set; }

    public int SealedMemtables => _memtables.Count - 1;

    public Memtable OldestMemtable => _memtables[0];

    public Memtable NewestMemtable { get; private set; }

    public long OldestUnsaved => OldestMemtable.Count == 0 ? long.MaxValue : OldestMemtable.Since;

    // Compactions on account of gets only use time that is spare. The untimed warm-up of a timed run has no limit on
    // time, and would flatten a tree that the real engine never gets round to.
    private bool ChargesSeeks => _steps.IsTimed || !_store.Context.HasClock;

    public bool Get(long key, out Entry entry)
    {
        if (!Find(key, out entry) || entry.IsTombstone)
        {
            entry = default;
            return false;
        }

        entry = Resolve(entry);
        return true;
    }

    public void Put(long key, Entry entry)
    {
        Memtable memtable = NewestMemtable;
        if (memtable.Count == 0)
        {
            memtable.Since = _store.Log.Position;
        }

        _store.Log.Record(_keySize + entry.Length);
        Costs.Lap();
        _costs.InsertInMemtable(memtable.Count, memtable.WouldAppend(key));
        double comparisons = Costs.Lap();
        Costs[LevelCosts.Memtable].Insert += comparisons;
        JoinWriteGroup(comparisons);
        Costs.Puts++;
        Costs.BytesPut = Costs.BytesPut + _keySize + entry.Length;
        memtable.Add(key, entry, Settings.MemtableBytes(_keySize, entry.Length));
        if (!_sealsAtCommit || _store.IsLoading)
        {
            SealMemtableIfFull();
        }
    }

    public void Insert(long key, Entry entry)
    {
        if (Settings.UniqueChecks && !_store.IsLoading)
        {
            Find(key, out _);
        }

        Put(key, entry);
    }

    public void Delete(long key) => Delete(key, 0, _isSecondary);

    /// <summary>A tombstone's length is the part of its key past the tree's key size.</summary>
    public void Delete(long key, int length, bool isSecondary)
    {
        HasTombstones = true;
        uint tag = isSecondary && Settings.SingleDelete ? SingleDeleteTag : 0;
        Put(key, new Entry(length, tag, EntryKind.Tombstone));
    }

    public void Seek(long key) => Seek(key, prefix: null);

    public void SeekInPrefix(long key, long first, long last) =>
        Seek(key, Settings.PrefixFilters ? new KeyRange(first, last) : null);

    public bool Next(out long key, out Entry entry)
    {
        bool found = _iterator.Next(out key, out entry);
        if (found)
        {
            entry = Resolve(entry);
        }

        return found;
    }

    public void SealMemtableIfFull()
    {
        if (NewestMemtable.Bytes >= (_store.IsLoading && !_isSecondary ? Miniature.LoadSealSize : Miniature.SealSize))
        {
            SealMemtable();
        }
    }

    public void SealMemtable()
    {
        if (NewestMemtable.Count > 0)
        {
            _engine.LogLimit.StartFile();
            NewestMemtable = _spareMemtables.TryPop(out Memtable? spare) ? spare : new Memtable();
            _memtables.Add(NewestMemtable);
            _engine.Changed(this);
        }
    }

    public void UpdateThrottle()
    {
        int flushedFiles = Settings.AutoCompaction ? Policy.FlushedFiles : 0;
        _throttle.Update(SealedMemtables, flushedFiles, _limitsDebt ? Debt : ScaledBytes.Zero);
    }

    public void DropOldestMemtable()
    {
        OldestMemtable.Clear();
        _spareMemtables.Push(OldestMemtable);
        _memtables.RemoveAt(0);
        _engine.LogLimit.DropSavedFiles();
    }

    public bool Expect(Span<UpcomingCall> calls) => _prefetcher.Walk(calls, Policy.RunList);

    public IndexShape Describe() => LsmShape.Describe(this);

    public IEnumerable<RunningTotal> Totals() => Costs.Totals().Concat(_iterator.Totals());

    public IReadOnlyList<PictureRow> Draw() =>
        [.. _memtables.Where(memtable => memtable.Count > 0).Select(DrawMemtable), .. Policy.Runs.Select(DrawRun)];

    public void CheckInvariants()
    {
        foreach (Run run in Policy.RunList)
        {
            long[] keys = [.. run.Files().SelectMany(file => file.Keys.Take(file.Count))];
            Invariant.Require(
                keys.Length > 0 && keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second),
                "keys ascend along a run"
            );
            Invariant.Require(
                run.Files().All(file => file.Range == new KeyRange(file.Keys[0], file.Last)),
                "a file's range is its keys'"
            );
            Invariant.Require(
                run.Files().Select(file => run.Find(file.Last)).SequenceEqual(Enumerable.Range(0, run.Count)),
                "a run finds its files"
            );
            Invariant.Require(run.Bytes == run.All().Bytes, "a run counts its bytes");
        }

        Invariant.Require(
            Policy.Runs.Zip(Policy.Runs.Skip(1)).All(pair => pair.First.Level <= pair.Second.Level),
            "older runs lie deeper"
        );
    }

    private static PictureRow DrawMemtable(Memtable memtable)
    {
        Run chunks = memtable.Ordered();
        string[] names = [.. Enumerable.Range(0, chunks.Count).SelectMany(chunk => chunks[chunk].Names())];
        return new PictureRow("memtable", [names]);
    }

    private PictureRow DrawRun(Run run) =>
        new($"L{Policy.DepthOf(run)}", [.. run.Files().Select(file => file.Names())]);

    private void JoinWriteGroup(double comparisons)
    {
        if (!_steps.IsTimed || _writers == MemtableWriters.Free)
        {
            return;
        }

        double insert = _steps.Cpu.Entry.Nanoseconds + (comparisons * _steps.Cpu.Comparison.Nanoseconds);
        _store.LogLock.Insert(insert, isAlone: _writers == MemtableWriters.OneAtATime);
    }

    private Entry Resolve(Entry entry) => Blobs is null ? entry : Blobs.Resolve(entry);

    // The size of a run that held each live row once.
    private ScaledBytes LiveBytes(IndexSpec spec, BlobSettings blobs)
    {
        bool isInBlobs = blobs.BlobFiles && spec.ValueSize >= blobs.MinBlobSize;
        double valueSize = isInBlobs ? BlobStore.ReferenceSize : spec.ValueSize;
        double ratio = Format.Codecs.ShareLeft(Format.Codecs.At(int.MaxValue, isLast: true));
        long rows = spec.LiveRows();
        return new ScaledBytes(ratio * Settings.RunSize(rows * (spec.KeySize + valueSize), rows));
    }

    private bool Find(long key, out Entry entry)
    {
        Costs.Gets++;
        Costs.Lap();
        return FindInMemtables(key, out entry) || FindInRuns(key, out entry);
    }

    private bool FindInMemtables(long key, out Entry entry)
    {
        for (int i = _memtables.Count - 1; i >= 0; i--)
        {
            if (_memtables[i].Count > 0)
            {
                _costs.SearchMemtable(_memtables[i].Count);
                _costs.ConfirmKey();
                Costs[LevelCosts.Memtable].Get += Costs.Lap();
                bool found = _memtables[i].Get(key, out entry);
                _steps.Trail?.Add(new Visit(i, 0, found ? "the memtable has the key" : "the memtable lacks the key"));
                if (found)
                {
                    return true;
                }
            }
        }

        entry = default;
        return false;
    }

    private bool FindInRuns(long key, out Entry entry)
    {
        Run? above = null;
        (Run Run, SortedFile File)? first = null;
        int files = 0;
        bool found = false;
        entry = default;
        ReadOnlySpan<int> hints = _prefetcher.Hints.Take(key);
        int inFile = hints.IsEmpty ? -1 : hints[0];
        int number = 0;
        foreach (Run run in CollectionsMarshal.AsSpan(Policy.RunList))
        {
            number++;
            _costs.FindFile(run, above);
            if (run.FileFor(key, number < hints.Length ? hints[number] : -1) is { } file)
            {
                first ??= (run, file);
                files++;
                found = _steps.Trail is null
                    ? _reader.Get(run, file, key, out entry, inFile)
                    : FollowGet(run, file, key, out entry);
            }

            Costs[Policy.DepthOf(run)].Get += Costs.Lap();
            if (found)
            {
                break;
            }

            above = run;
        }

        if (files > 1 && first is { } wasted && ChargesSeeks && Policy.ChargeSeek(wasted.Run, wasted.File))
        {
            _store.Context.Background.Wake();
        }

        return found;
    }

    // A file's filter has turned a key away if nothing was searched after it was asked.
    private bool FollowGet(Run run, SortedFile file, long key, out Entry entry)
    {
        double before = _steps.Tally[Counter.Comparisons];
        bool found = _reader.Get(run, file, key, out entry);
        string miss =
            _steps.Tally[Counter.Comparisons] > before
                ? "the file is searched in vain"
                : "the filter says no, so the file is not read";
        int row =
            _memtables.Count(memtable => memtable.Count > 0) + Policy.Runs.TakeWhile(other => other != run).Count();
        _steps.Trail!.Add(
            new Visit(row, run.Find(key), found ? "the filter says maybe, and the file has the key" : miss)
        );
        return found;
    }

    private void Seek(long key, KeyRange? prefix)
    {
        _iterator.Reset();
        Costs.Seeks++;
        Costs.Lap();
        for (int i = _memtables.Count - 1; i >= 0; i--)
        {
            if (_memtables[i].Count > 0)
            {
                Run ordered = _memtables[i].Ordered();
                _costs.SearchMemtable(_memtables[i].Count);
                _iterator.Add(ordered, ordered.Find(key), key);
                Costs[LevelCosts.Memtable].Seek += Costs.Lap();
            }
        }

        foreach (Run run in Policy.RunList)
        {
            _steps.Search((long)(run.RealFiles + 0.5));
            int place = run.Find(key);

            // The file ends at or after the key sought, so if it lacks the prefix, the rest of its run does too.
            if (place < run.Count && (prefix is not { } range || _reader.MayHoldPrefix(run, run.File(place), range)))
            {
                _iterator.Add(run, place, key);
            }

            Costs[Policy.DepthOf(run)].Seek += Costs.Lap();
        }
    }
}
