using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// What a store's LSM trees share: the flush and compaction threads, the stock of files, and write admission.
/// </summary>
internal sealed class LsmEngine : IStorePart
{
    private readonly List<LsmTree> _trees = [];
    private int _nextToCompact;

    public LsmEngine(Store store, LsmSettings settings)
    {
        Store = store;
        Settings = settings;
        Files = new FileStock(store);
        Writer = new RunWriter(this);
        store.Add(this);
        for (int thread = 0; thread <= settings.CompactionThreads; thread++)
        {
            store.Context.Background.Add(new MergeWorker(this, flushes: thread == 0));
        }
    }

    public Store Store { get; }

    public LsmSettings Settings { get; }

    public FileStock Files { get; }

    public RunWriter Writer { get; }

    public double WriteRateLimit { get; private set; } = double.PositiveInfinity;

    public long Debt => _trees.Sum(tree => tree.Policy.Debt);

    public long WriteCycle => Store.Context.Scale.Shrink(Settings.MemtableSize) * _trees[0].Policy.FlushesPerMerge;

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

    public LsmTree Open(IndexSpec spec, CompactionPolicy policy, BlobStore? blobs = null)
    {
        _trees.Add(new LsmTree(this, spec, policy, blobs));
        return _trees[^1];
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
        changed.Throttle.Update(
            changed.SealedMemtables,
            changed.Policy.FlushedFiles,
            changed.Policy.IsDebtLimited ? changed.Policy.Debt : 0
        );
        WriteRateLimit = double.PositiveInfinity;
        foreach (LsmTree tree in _trees)
        {
            WriteRateLimit = Math.Min(WriteRateLimit, tree.Throttle.Limit);
        }

        Store.Context.Background.Wake();
    }

    /// <summary>The tree whose sealed memtable has waited longest.</summary>
    public LsmTree? PickFlush()
    {
        LsmTree? oldest = null;
        foreach (LsmTree tree in _trees)
        {
            oldest =
                tree.SealedMemtables > 0 && (oldest is null || tree.OldestUnsaved < oldest.OldestUnsaved)
                    ? tree
                    : oldest;
        }

        return oldest;
    }

    /// <summary>Fills in the next compaction, taking the trees in turn, and returns the tree that it is for.</summary>
    public LsmTree? PickCompaction(Compaction job)
    {
        for (int i = 0; i < _trees.Count; i++)
        {
            LsmTree tree = _trees[(_nextToCompact + i) % _trees.Count];
            if (tree.Policy.TryStart(job))
            {
                _nextToCompact = (_nextToCompact + i + 1) % _trees.Count;
                return tree;
            }
        }

        return null;
    }
}
