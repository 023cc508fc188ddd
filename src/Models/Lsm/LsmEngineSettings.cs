using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Leveled;
using IndexSim.Models.Lsm.Tiered;

namespace IndexSim.Models;

/// <summary>
/// An engine whose indexes are LSM trees. Leveled and tiered are the same model under different policies.
/// </summary>
public abstract partial record LsmEngineSettings : StoreSettings
{
    [Setting("Which runs are merged.")]
    [Policy(nameof(CustomCompaction))]
    public CompactionStyle Compaction { get; init; }

    /// <summary>
    /// A policy that takes the place of <see cref="Compaction"/>, and of the keys of the built-in ones.
    /// </summary>
    public CompactionSettings? CustomCompaction { get; init; }

    [Setting(
        "Whether the indexes of a column family share one tree, each key after a 4 B index number. "
            + "If not, each index has its own."
    )]
    public bool SharedFamilies { get; init; }

    [Inline]
    public LsmSettings Lsm { get; init; } = new();

    [Inline]
    public LeveledSettings Leveled { get; init; } = new();

    [Setting(
        "Tiered: the last tier is merged into one run at this many times the live data. Universal: "
            + "all is merged at this many times the oldest run.",
        Unit.Number,
        Min = 1,
        Max = 1e8
    )]
    public double MaxSpaceAmp { get; init; } = 2;

    [Inline]
    public UniversalSettings Universal { get; init; } = new();

    [Inline]
    public BucketSettings Buckets { get; init; } = new();

    [Inline]
    public HybridSettings Hybrid { get; init; } = new();

    [Inline]
    public BlobSettings Blobs { get; init; } = new();

    /// <summary>The settings that each of the engine's trees gets.</summary>
    internal LsmTreeSettings Tree => new(Lsm, CustomCompaction ?? BuiltInCompaction, Blobs);

    // The keys of these five policies are written among the engine's own.
    private CompactionSettings BuiltInCompaction =>
        Compaction switch
        {
            CompactionStyle.Leveled => new LeveledCompaction { Levels = Leveled },
            CompactionStyle.Tiered => new TieredCompaction { MaxSpaceAmp = MaxSpaceAmp },
            CompactionStyle.SizeTiered => new SizeTieredCompaction { Buckets = Buckets },
            CompactionStyle.Hybrid => new HybridCompaction { Limits = Hybrid },
            _ => new UniversalCompaction { Merges = Universal, MaxSpaceAmp = MaxSpaceAmp },
        };

    public override EnginePlanner Planner(DataSettings data) => new LsmPlanner(Tree, data);

    public override EngineTextbook Textbook() => LsmFormulas.Textbook(Tree);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new LsmEngine(store, Lsm.CompactionThreads);
        return spec => SharedFamilies ? engine.OpenInFamily(spec, Tree) : engine.Open(spec, Tree);
    }

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        CompactionSettings policy = Tree.Compaction;
        List<UnusedSettings> unused = [.. base.Unused()];
        if (!policy.LimitsDebt)
        {
            string reason = $"debt does not limit writes under {policy.Name} compaction";
            unused.Add(new(reason, nameof(Lsm.DebtSlowdown), nameof(Lsm.DebtStop)));
        }

        if (policy is SizeTieredCompaction)
        {
            unused.Add(new("size-tiered compaction waits for minThreshold runs", nameof(Lsm.L0Trigger)));
        }

        if (!Wal)
        {
            unused.Add(new("wal is false, so there is no log to sync", nameof(Sync), nameof(SyncInterval)));
        }

        return unused;
    }
}

/// <summary>
/// Each level below L0 is one sorted run, a fixed multiple of the one above, and is compacted a file at a time.
/// </summary>
[Component("lsm-leveled", "LSM tree with one sorted run per level")]
public sealed record LeveledLsmSettings : LsmEngineSettings;

/// <summary>Whole runs are merged, and a merge never rewrites the larger runs below it.</summary>
[Component("lsm-tiered", "LSM tree that merges whole runs, tier by tier")]
public sealed record TieredLsmSettings : LsmEngineSettings
{
    public TieredLsmSettings() => Compaction = CompactionStyle.Tiered;
}
