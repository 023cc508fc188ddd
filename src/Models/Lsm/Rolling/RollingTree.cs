using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Leveled;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Rolling;

/// <summary>
/// O'Neil's LSM-tree: a sorted component in memory above larger ones on disk, each a run of packed multi-page blocks,
/// with a <see cref="RollingMerge"/> between each pair. The components' directories are taken to be in memory, and
/// locks are left out.
/// </summary>
internal sealed class RollingTree : IIndex, IStorePart, ISelfChecking
{
    private readonly Steps _steps;
    private readonly SearchCosts _costs;
    private readonly TableReader _reader;
    private readonly MergingIterator _iterator;
    private readonly RollingMerge[] _merges;
    private int _entries;

    public RollingTree(Store store, RollingLsmSettings settings, IndexSpec spec, FileStock files)
    {
        Store = store;
        Settings = settings;
        Files = files;
        KeySize = spec.KeySize;
        _steps = store.Context.Steps;
        Miniature = new RollingMiniature(store.Context, settings);
        var fileMiniature = new LsmMiniature(store.Context, settings.Files);
        var tree = new LsmTreeSettings(settings.Files, new LeveledCompaction(), new BlobSettings());
        Format = new FileFormat(tree, spec, spec.ValueSize, fileMiniature, store.Context.Data);
        _costs = new SearchCosts(_steps, settings.Files, Miniature);
        var filters = new FileFilters(tree.Lsm, tree.Filters, fileMiniature.IsFullSize);
        _reader = new TableReader(store, tree.Lsm, Format, filters, _costs, files);
        _iterator = new MergingIterator(_reader, _steps, MergeMethod.Heap);
        int merges = settings.Merges(store.Context.Data);
        int rowSize = spec.KeySize + spec.ValueSize;
        Components = [Memory.Run, .. Enumerable.Range(1, merges).Select(level => new Run { Level = level })];
        _merges = new RollingMerge[merges];
        for (int level = 0; level < merges; level++)
        {
            _merges[level] = new RollingMerge(this, level, rowSize);
            store.Context.Background.Add(_merges[level]);
        }

        store.Context.Memory.Add(MemoryUse.Memtables, Miniature.MemtableSize);
        store.Add(this);
    }

    public Store Store { get; }

    public RollingLsmSettings Settings { get; }

    public RollingMiniature Miniature { get; }

    public FileStock Files { get; }

    public FileFormat Format { get; }

    public int KeySize { get; }

    public OrderedKeys Memory { get; } = new();

    public ScaledBytes MemoryBytes { get; private set; }

    /// <summary>C0 first.</summary>
    public Run[] Components { get; }

    // Writers wait for one step of a merge, which rewrites one block.
    public double? StopShrinkage => Miniature.BlockShrinkage;

    public double WriteRateLimit => Array.Exists(_merges, static merge => merge.IsBehind) ? 0 : double.PositiveInfinity;

    public long Debt => _merges.Total(merge => merge.Debt).Whole;

    public long WriteCycle => Miniature.MemtableSize.Whole;

    public long OldestUnsaved => _entries == 0 ? long.MaxValue : _merges[0].LogAtLastCircuit;

    public bool Get(long key, out Entry entry)
    {
        if (Find(key, out entry) && !entry.IsTombstone)
        {
            return true;
        }

        entry = default;
        return false;
    }

    public void Put(long key, Entry entry)
    {
        Store.Log.Record(KeySize + entry.Length);
        _costs.SearchMemtable(_entries);
        (SortedKeys? chunk, int place) = Memory.Find(key);
        if (chunk is not null && chunk.Keys[place] == key)
        {
            MemoryBytes += new ScaledBytes(entry.Length - chunk.Entries[place].Length);
            chunk.Entries[place] = entry;
        }
        else
        {
            Memory.Add(key, entry);
            MemoryBytes += new ScaledBytes(KeySize + entry.Length);
            _entries++;
        }

        Arrived(0, new ScaledBytes(KeySize + entry.Length));
    }

    public void Delete(long key) => Put(key, Entry.Tombstone);

    public void Seek(long key)
    {
        _iterator.Reset();
        _costs.SearchMemtable(_entries);
        foreach (Run run in Components)
        {
            _steps.Search(run.Level == 0 ? 0 : run.Count);
            _iterator.Add(run, run.Find(key), key);
        }
    }

    public bool Next(out long key, out Entry entry) => _iterator.Next(out key, out entry);

    /// <summary>New entries have entered a component, so the merge out of it may be due.</summary>
    public void Arrived(int level, ScaledBytes bytes)
    {
        if (level < _merges.Length)
        {
            _merges[level].Arrived(bytes);
        }
    }

    public void Left(int entries, ScaledBytes bytes)
    {
        _entries -= entries;
        MemoryBytes -= bytes;
    }

    public void EndLoad(bool compact)
    {
        foreach (RollingMerge merge in _merges.Take(compact ? _merges.Length : 1))
        {
            merge.Empty();
        }
    }

    public IndexShape Describe()
    {
        Run[] onDisk = Components[1..];
        return new IndexShape(
            Miniature.AtFullSize(onDisk.Sum(CacheNeeded)),
            new Dictionary<string, double> { [Metric.Levels.Key] = onDisk.Length },
            [.. onDisk.Select(ShapeOf)]
        );
    }

    public IEnumerable<RunningTotal> Totals() => _iterator.Totals();

    public IReadOnlyList<PictureRow> Draw() => [.. Components.Select(RowOf)];

    public void CheckInvariants()
    {
        foreach (Run run in Components)
        {
            long[] keys = [.. PiecesOf(run).SelectMany(piece => piece.Keys.Take(piece.Count))];
            Invariant.Require(
                keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second),
                "keys ascend along a component"
            );
            Invariant.Require(
                run.Level > 0 ? run.Bytes == run.All().Bytes : keys.Length == _entries,
                "a component counts what it holds"
            );
        }
    }

    private static IEnumerable<SortedKeys> PiecesOf(Run run) =>
        Enumerable.Range(0, run.Count).Select(place => run[place]);

    private static PictureRow RowOf(Run run) => new($"C{run.Level}", [.. PiecesOf(run).Select(piece => piece.Names())]);

    private double CacheNeeded(Run run) =>
        run.Files().Sum(block => block.Sizes.CacheNeeded(isOldest: run == Components[^1]));

    private LevelShape ShapeOf(Run run)
    {
        double bytes = Miniature.AtFullSize(run.Bytes);
        return new LevelShape($"C{run.Level}", Math.Ceiling(bytes / Settings.BlockSize), bytes);
    }

    /// <summary>Finds a key's newest entry, which may be a tombstone.</summary>
    private bool Find(long key, out Entry entry)
    {
        _costs.SearchMemtable(_entries);
        (SortedKeys? chunk, int place) = Memory.Find(key);
        if (chunk is not null && chunk.Keys[place] == key)
        {
            entry = chunk.Entries[place];
            return true;
        }

        for (int level = 1; level < Components.Length; level++)
        {
            Run run = Components[level];
            _steps.Search(run.Count);
            if (run.FileFor(key) is { } file && _reader.Get(run, file, key, out entry))
            {
                return true;
            }
        }

        entry = default;
        return false;
    }
}
