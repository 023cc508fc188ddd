using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// What the hash tables share: pages in a buffer pool that takes most of memory and bypasses the OS cache.
/// </summary>
public abstract record HashTableSettings : StoreSettings
{
    protected HashTableSettings()
    {
        DirectIo = true;
        CacheShare = 0.75;
    }

    [Inline]
    public PageSettings Pages { get; init; } = new();

    /// <summary>A longer value lies outside its bucket. A quarter of a page is Berkeley DB's limit.</summary>
    internal int LargestInline => Pages.PageSize / 4;

    public override long MaxScale(DataSettings data) => Pages.MaxScale(data);

    // Beyond a B-tree's worst: overflow pages that are nearly empty, and the pointers to large values.
    public override double SpaceNeeded(DataSettings data) =>
        Pages.SpaceNeeded(data) + (data.Bytes / 2) + (2 * data.Entries * HeapIndex.PointerSize);

    public override double OverwritesToAge(DataSettings data) =>
        PageSettings.OverwritesToAgeInPlace(data) ?? base.OverwritesToAge(data);
}

[Component("hash-linear", "Linear hashing: a split pointer and overflow pages")]
public sealed record LinearHashSettings : HashTableSettings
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

    public override double SpaceNeeded(DataSettings data) =>
        base.SpaceNeeded(data)
        + (
            SplitOnOverflow
                ? 0
                : Math.Max(0, (1 / SplitLoad) - 1.25) * (data.Bytes + (data.Entries * Pages.RowOverhead))
        );

    public override IEnumerable<Formula> Explain(FormulaContext context) =>
        new HashFormulas(context, this).Linear(SplitOnOverflow ? null : SplitLoad);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec => new LinearHash(pool, spec, this);
    }
}

[Component("hash-extendible", "Extendible hashing: a directory that doubles")]
public sealed record ExtendibleHashSettings : HashTableSettings
{
    [Setting(
        "The directory does not double beyond this many slots a bucket; "
            + "a full bucket then takes an overflow page. Only pages of very few rows reach it. Assumed.",
        Min = 2,
        Max = 256
    )]
    public int MaxSlotsPerBucket { get; init; } = 64;

    public override IEnumerable<Formula> Explain(FormulaContext context) =>
        new HashFormulas(context, this).Extendible();

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec => new ExtendibleHash(pool, spec, this);
    }
}
