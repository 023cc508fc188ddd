using IndexSim.Core;

namespace IndexSim.Models;

public enum CompactionStyle
{
    Leveled,
    Tiered,

    /// <summary>RocksDB's form of tiering.</summary>
    Universal,

    /// <summary>Cassandra's form of tiering.</summary>
    SizeTiered,

    /// <summary>A stated number of runs in each level.</summary>
    Hybrid,
}

/// <summary>
/// An engine whose indexes are LSM trees. Leveled and tiered are the same model under different policies.
/// </summary>
public abstract record LsmEngineSettings : StoreSettings
{
    [Setting("Which runs are merged.")]
    public CompactionStyle Compaction { get; init; }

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

    /// <summary>
    /// How many versions of each row the largest runs can come to hold, under a policy that merges whole runs.
    /// </summary>
    internal double MostCopies =>
        Compaction switch
        {
            CompactionStyle.SizeTiered => Buckets.MinThreshold,
            CompactionStyle.Hybrid => 2,
            _ => MaxSpaceAmp,
        };

    public override long MaxScale(DataSettings data) => Math.Min(Lsm.MaxScale(data), Blobs.MaxScale(data));

    public override long CoarsestScale(DataSettings data) => Math.Min(Lsm.CoarsestScale(data), Blobs.MaxScale(data));

    // Whole-run merges need room for the last tier, the run that takes it past its limit, the tiers above, and the
    // output.
    public override double SpaceNeeded(DataSettings data)
    {
        double run = Lsm.RunSize(data.Bytes, data.Entries);
        return Blobs.SpaceNeeded(data)
            + (
                Compaction == CompactionStyle.Leveled
                    ? Leveled.SpaceNeeded(Lsm, data, run)
                    : (run * (Math.Min(MostCopies, 20) + 3))
                        + Lsm.SpaceInFlight(data)
                        + (2 * Lsm.Fanout * Lsm.MemtableSize)
            );
    }

    public override double OverwritesToAge(DataSettings data) =>
        Compaction == CompactionStyle.SizeTiered ? Math.Min(MostCopies, 8) : base.OverwritesToAge(data);

    public override IEnumerable<Formula> Explain(FormulaContext context) => new LsmFormulas(context, this).All();

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new LsmEngine(store, Lsm);
        LsmTree Open(IndexSpec spec) =>
            engine.Open(
                spec,
                Policy(spec, store),
                Blobs.BlobFiles && !spec.IsSecondary ? new BlobStore(store, Blobs, spec.KeySize) : null
            );
        Dictionary<string, ColumnFamily> families = [];
        return spec =>
            !SharedFamilies
                ? Open(spec)
                : (
                    families.GetValueOrDefault(spec.Family) ?? (families[spec.Family] = new ColumnFamily(spec, Open))
                ).Add(spec);
    }

    private CompactionPolicy Policy(IndexSpec spec, Store store)
    {
        double valueSize =
            Blobs.BlobFiles && spec.ValueSize >= Blobs.MinBlobSize ? BlobStore.ReferenceSize : spec.ValueSize;
        double ratio =
            Lsm.CodecAt(int.MaxValue, isLast: true) == Codec.None
                ? 1
                : spec.CompressesTo ?? store.Context.Data.CompressesTo;
        return Compaction switch
        {
            CompactionStyle.Leveled => new LeveledPolicy(Lsm, Leveled, store.Context.Scale),
            CompactionStyle.Tiered => new TieredPolicy(Lsm, MaxSpaceAmp, () =>
                ratio * Lsm.RunSize(spec.LiveRows() * (spec.KeySize + valueSize), spec.LiveRows())
            ),
            CompactionStyle.SizeTiered => new SizeTieredPolicy(Buckets, store.Context.Scale),
            CompactionStyle.Hybrid => new HybridPolicy(Lsm, Hybrid, store.Context.Scale),
            _ => new UniversalPolicy(Lsm, Universal, MaxSpaceAmp),
        };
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
