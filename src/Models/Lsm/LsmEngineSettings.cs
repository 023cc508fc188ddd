using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Flushing;
using IndexSim.Models.Lsm.Jobs;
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

    [Inline]
    public BlockCodecSettings Codecs { get; init; } = new();

    [Inline]
    public FilterSettings Filters { get; init; } = new();

    [Inline]
    public FlushSettings Flushes { get; init; } = new();

    [Inline]
    public PlacementSettings Placement { get; init; } = new();

    [Inline]
    public JobSettings Jobs { get; init; } = new();

    [Inline]
    public MemtableSettings Memtable { get; init; } = new();

    /// <summary>
    /// The column families that have settings of their own, by name. Only what belongs to a tree is taken from them.
    /// </summary>
    public IReadOnlyDictionary<string, LsmEngineSettings> Families { get; init; } = NoFamilies;

    /// <summary>The settings of each tree whose family has none of its own.</summary>
    internal LsmTreeSettings Tree =>
        new(Lsm, CustomCompaction ?? BuiltInCompaction, Blobs)
        {
            Codecs = Codecs,
            Filters = Filters,
            Flushes = Flushes,
            Placement = Placement,
            Jobs = Jobs,
            Memtable = Memtable,
        };

    private LsmTreeSettings[] Trees => [Tree, .. Families.Values.Select(family => family.Tree)];

    private static IReadOnlyDictionary<string, LsmEngineSettings> NoFamilies { get; } =
        new Dictionary<string, LsmEngineSettings>();

    // The keys of these five policies are written among the engine's own.
    private CompactionSettings BuiltInCompaction =>
        Compaction switch
        {
            CompactionStyle.Leveled => new LeveledCompaction { Levels = Leveled },
            CompactionStyle.Tiered => new TieredCompaction { MaxSpaceAmp = MaxSpaceAmp },
            CompactionStyle.SizeTiered => new SizeTieredCompaction { Buckets = Buckets },
            CompactionStyle.Hybrid => new HybridCompaction { Limits = Hybrid },
            _ => new UniversalCompaction
            {
                Merges = Universal,
                MaxSpaceAmp = MaxSpaceAmp,
                Levels = Leveled.Levels,
            },
        };

    public override EnginePlanner Planner(DataSettings data) => new LsmPlanner(Trees, data);

    /// <summary>
    /// The name of the column family that holds an index: the one with the index's own name if there is such a family,
    /// and else the one that the schema gives.
    /// </summary>
    public string FamilyOf(IndexSpec index) => Families.ContainsKey(index.Name) ? index.Name : index.Family;

    /// <summary>What a reader of the results has to know about the trees' compaction.</summary>
    public IEnumerable<string> Caveats(bool hasClock) =>
        Trees.Select(tree => tree.Caveat(hasClock)).OfType<string>().Distinct();

    public override EngineTextbook Textbook() => LsmFormulas.Textbook(Tree);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new LsmEngine(store, Tree);
        return spec =>
        {
            string family = FamilyOf(spec);
            LsmTreeSettings tree = Families.GetValueOrDefault(family, this).Tree;
            return SharedFamilies ? engine.OpenInFamily(spec with { Family = family }, tree) : engine.Open(spec, tree);
        };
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

        if (Codecs.LevelCodecs is not null)
        {
            unused.Add(new("levelCodecs is given", nameof(Lsm.Compression), nameof(Lsm.UncompressedLevels)));
        }

        if (Lsm.BloomBitsPerKey == 0)
        {
            unused.Add(UnusedSettings.AllOf<FilterSettings>("bloomBitsPerKey is 0, so there are no filters"));
        }

        if (!Lsm.PrefixFilters)
        {
            unused.Add(new("prefixFilters is false", nameof(Filters.WholeKeyFilters), nameof(Filters.KeysPerPrefix)));
        }

        if (Flushes.MaxLogSize is not null)
        {
            unused.Add(new("maxLogSize is given", nameof(Flushes.LogLimitInMemtables)));
        }

        if (!Wal)
        {
            unused.Add(new("wal is false", nameof(Flushes.MaxLogSize), nameof(Flushes.LogLimitInMemtables)));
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
