using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Core.Units;
using IndexSim.Models.Hashing;

namespace IndexSim.Models;

/// <summary>
/// What the hash tables share: pages in a buffer pool that takes most of memory and bypasses the OS cache.
/// </summary>
public abstract partial record HashTableSettings : StoreSettings
{
    protected HashTableSettings()
    {
        DirectIo = true;
        CacheShare = 0.75;
    }

    [Inline]
    public PageSettings Pages { get; init; } = new();

    [Setting("Whether a value of over a quarter of a page gets pages of its own, and does not share those of a heap.")]
    public bool PrivateValuePages { get; init; }

    [Setting("A cache of under 500 MiB is given this share more than was asked for, as in Berkeley DB.", Unit.Share)]
    public double SmallCacheBonus { get; init; }

    /// <summary>A longer value lies outside its bucket. A quarter of a page is Berkeley DB's limit.</summary>
    internal int LargestInline => Pages.PageSize / 4;

    public override EnginePlanner Planner(DataSettings data) => new HashPlanner(this, data, splitLoad: null);

    private protected BufferPool NewPool(Store store)
    {
        const long SmallCache = 500L * Size.MiB;
        var pool = new BufferPool(store, Pages);
        if (pool.Miniature.AtFullSize(new ScaledBytes(store.Context.Memory.Cache)) < SmallCache)
        {
            store.Cache.UsableShare *= 1 + SmallCacheBonus;
        }

        return pool;
    }

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        string[] treeKeys =
        [
            nameof(Pages.ChildOverhead),
            nameof(Pages.AppendFill),
            nameof(Pages.SplitAtRuns),
            nameof(Pages.SecondaryLoadFill),
            nameof(Pages.MergeThreshold),
            nameof(Pages.ReadsNeighbourLeaf),
            nameof(Pages.ReadAheadPages),
        ];
        return [.. base.Unused(), new("a hash table has no tree of pages", treeKeys)];
    }
}

[Component("hash-linear", "Linear hashing: a split pointer and overflow pages")]
public sealed partial record LinearHashSettings : HashTableSettings
{
    [Setting(
        "A bucket is split whenever the rows would fill more than this share of the buckets' first pages. Assumed.",
        Unit.Number,
        Min = 0.1,
        Max = 16
    )]
    public double SplitLoad { get; init; } = 0.8;

    [Setting("Whether a bucket is split each time that any bucket takes an overflow page, and not by splitLoad.")]
    public bool SplitOnOverflow { get; init; }

    [Setting(
        "With splitOnOverflow, a bucket is also split whenever an insert leaves more rows than this in one page.",
        Min = 1,
        Max = 65_535
    )]
    public int? SplitRows { get; init; }

    /// <summary>The load that splits keep the table at, unless overflows cause them.</summary>
    private double? HeldLoad => SplitOnOverflow ? null : SplitLoad;

    public override EnginePlanner Planner(DataSettings data) =>
        new HashPlanner(this, data, HeldLoad) { SplitRows = SplitOnOverflow ? SplitRows : null };

    public override EngineTextbook Textbook() => new(context => new HashFormulas(context, this).Linear(HeldLoad));

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        BufferPool pool = NewPool(store);
        return spec => new LinearHash(pool, spec, this);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        SplitOnOverflow
            ? [.. base.Unused(), new("splitOnOverflow is true", nameof(SplitLoad))]
            : [.. base.Unused(), new("splitOnOverflow is false", nameof(SplitRows))];
}

[Component("hash-extendible", "Extendible hashing: a directory that doubles")]
public sealed partial record ExtendibleHashSettings : HashTableSettings
{
    [Setting(
        "The directory does not double beyond this many slots a bucket; "
            + "a full bucket then takes an overflow page. Only pages of very few rows reach it. Assumed.",
        Min = 2,
        Max = 256
    )]
    public int MaxSlotsPerBucket { get; init; } = 64;

    public override EngineTextbook Textbook() => new(context => new HashFormulas(context, this).Extendible());

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        BufferPool pool = NewPool(store);
        return spec => new ExtendibleHash(pool, spec, this);
    }
}
