using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Flushing;
using IndexSim.Models.Lsm.Jobs;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>
/// What a store's LSM trees share: the flush and compaction threads, the stock of files, and write admission.
/// </summary>
internal sealed class LsmEngine : IStorePart
{
    private readonly List<LsmTree> _trees = [];
    private readonly Dictionary<string, ColumnFamily> _families = [];
    private readonly List<MergeWorker> _workers = [];
    private int _nextToCompact;

    /// <summary>The threads and the log's limit come from these settings, whatever each tree's own say.</summary>
    public LsmEngine(Store store, LsmTreeSettings shared)
    {
        Store = store;
        LogLimit = new LogLimit(this, shared.Flushes);
        Files = new FileStock(store, new ObsoleteFiles(store.Context.Files, shared.Lsm.KeepsObsoleteFiles));
        Writer = new RunWriter(Files);
        Jobs = shared.Jobs;
        RateLimiter = Jobs.BackgroundWriteRate is { } rate ? new RateLimiter(store, rate) : null;
        store.Add(this);
        for (int thread = 0; thread <= shared.Lsm.CompactionThreads; thread++)
        {
            var worker = new MergeWorker(this, flushes: thread == 0);
            worker.Start(worker.Flushes ? Jobs.FlushThreads : Jobs.Subcompactions);
            _workers.Add(worker);
        }
    }

    public Store Store { get; }

    public FileStock Files { get; }

    public RunWriter Writer { get; }

    public LogLimit LogLimit { get; }

    public JobSettings Jobs { get; }

    public RateLimiter? RateLimiter { get; }

    public int SealedMemtables => _trees.Sum(static tree => tree.SealedMemtables);

    public double WriteRateLimit { get; private set; } = double.PositiveInfinity;

    public long Debt => _trees.Total(tree => tree.Debt).Whole;

    public long WriteCycle => (_trees[0].Miniature.MemtableSize * _trees[0].Policy.FlushesPerMerge).Whole;

    public long OldestUnsaved
    {
        get
        {
            long oldest = long.MaxValue;
            foreach (LsmTree tree in _trees)
            {
                oldest = Math.Min(oldest, tree.OldestUnsaved);
            }

            return oldest;
        }
    }

    /// <summary>Opens an index as a tree of its own.</summary>
    public LsmTree Open(IndexSpec spec, LsmTreeSettings settings)
    {
        var tree = new LsmTree(this, spec, settings);
        _trees.Add(tree);
        LogLimit.Add(tree);
        return tree;
    }

    /// <summary>
    /// Opens an index in the tree of its column family. The first index of a family brings its settings.
    /// </summary>
    public IIndex OpenInFamily(IndexSpec spec, LsmTreeSettings settings)
    {
        if (!_families.TryGetValue(spec.Family, out ColumnFamily? family))
        {
            family = new ColumnFamily(spec, whole => Open(whole, settings));
            _families[spec.Family] = family;
        }

        return family.Add(spec);
    }

    public void Commit()
    {
        LogLimit.Enforce();
        foreach (LsmTree tree in CollectionsMarshal.AsSpan(_trees))
        {
            tree.SealMemtableIfFull();
        }
    }

    public void EndLoad(bool compact)
    {
        foreach (LsmTree tree in _trees)
        {
            tree.SealMemtable();
            Store.Context.Background.Drain();
            tree.Policy.WantsFullMerge = compact;
            Changed(tree);
        }
    }

    /// <summary>A tree's memtables or files have changed, so there may be new work, or a new limit on writes.</summary>
    public void Changed(LsmTree changed)
    {
        changed.UpdateThrottle();
        WriteRateLimit = double.PositiveInfinity;
        foreach (LsmTree tree in _trees)
        {
            WriteRateLimit = Math.Min(WriteRateLimit, tree.WriteRateLimit);
        }

        Store.Context.Background.Wake();
    }

    /// <summary>The tree whose sealed memtable has waited longest.</summary>
    public LsmTree? PickFlush()
    {
        LsmTree? oldest = null;
        foreach (LsmTree tree in _trees)
        {
            if (tree.SealedMemtables > 0 && (oldest is null || tree.OldestUnsaved < oldest.OldestUnsaved))
            {
                oldest = tree;
            }
        }

        return oldest;
    }

    /// <summary>Fills in the next compaction, taking the trees in turn, and returns the tree that it is for.</summary>
    public LsmTree? PickCompaction(Compaction job)
    {
        if (Jobs.ThreadsOnDemand && _workers.Exists(static worker => worker.IsCompacting) && !IsUnderPressure())
        {
            return null;
        }
        for (int i = 0; i < _trees.Count; i++)
        {
            LsmTree tree = _trees[(_nextToCompact + i) % _trees.Count];
            if (tree.Policy.TryStart(job, tree.Settings.AutoCompaction))
            {
                _nextToCompact = (_nextToCompact + i + 1) % _trees.Count;
                return tree;
            }
        }

        return null;
    }

    private bool IsUnderPressure() => _trees.Exists(static tree => tree.IsUnderPressure);
}
