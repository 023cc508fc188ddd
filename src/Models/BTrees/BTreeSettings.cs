using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// What the B-tree engines share: pages in a buffer pool that takes most of memory and bypasses the OS cache.
/// </summary>
public abstract record BTreeSettings : StoreSettings
{
    protected BTreeSettings()
    {
        DirectIo = true;
        CacheShare = 0.75;
    }

    [Inline]
    public PageSettings Pages { get; init; } = new();

    [Setting(
        "Whether old versions of rows are removed, by purge or by vacuum. False stands for a snapshot that stays open."
    )]
    public bool Purge { get; init; } = true;

    public override long MaxScale(DataSettings data) => Pages.MaxScale(data);

    public override double SpaceNeeded(DataSettings data) => Pages.SpaceNeeded(data);

    public override IEnumerable<Formula> Explain(FormulaContext context) =>
        new BTreeFormulas(context, Pages.PageSize, hasHeap: this is NonClusteredBTreeSettings)
        {
            Copies = Pages.Doublewrite ? (2, "doublewrite x ") : (1, ""),
        }.All();

    public override double OverwritesToAge(DataSettings data) =>
        PageSettings.OverwritesToAgeInPlace(data) ?? base.OverwritesToAge(data);
}

/// <summary>
/// Rows are in the leaves of the primary index. A row too large for half a page goes to overflow pages.
/// </summary>
[Component("btree-clustered", "B-tree with rows in its leaves")]
public sealed record ClusteredBTreeSettings : BTreeSettings
{
    [Inline]
    public UndoSettings UndoLog { get; init; } = new();

    // Undo that is never purged has no bound. This is room for the warm-up and a few more updates of every row.
    public override double SpaceNeeded(DataSettings data) =>
        base.SpaceNeeded(data)
        + (UndoLog.Undo ? UndoLog.SpaceNeeded(Pages, data, updatesKept: Purge ? 0 : 8 * data.Rows) : 0);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        UndoLog? undo = UndoLog.Undo ? new UndoLog(pool, UndoLog, Purge) : null;
        return spec =>
        {
            var tree = new BTree(pool, spec.KeySize, spec.ValueSize, spec);
            IIndex index =
                spec.LargestValue <= tree.LargestValue
                    ? tree
                    : new HeapIndex(
                        tree,
                        new Heap(pool, 0, new HeapSettings { HeapRowOverhead = Pages.RowOverhead }, Purge),
                        tree.LargestValue
                    );
            return undo is null ? index : new UndoIndex(index, spec, undo, store);
        };
    }
}

/// <summary>Rows are in a heap, in the order in which they came, and every index points at them.</summary>
[Component("btree-nonclustered", "B-tree that points into a heap of rows")]
public sealed record NonClusteredBTreeSettings : BTreeSettings
{
    [Inline]
    public HeapSettings Heap { get; init; } = new();

    public override double SpaceNeeded(DataSettings data) =>
        base.SpaceNeeded(data)
        + (2 * data.Entries * (data.KeySize + HeapIndex.PointerSize))
        + Heap.ExtraSpace(data, Purge);

    public override double OverwritesToAge(DataSettings data) => Heap.RowVersions ? 2 : base.OverwritesToAge(data);

    public override IEnumerable<SettingProblem> Check() =>
        Heap.HeapPageOverhead > Pages.PageSize / 2
            ? [new(nameof(Heap.HeapPageOverhead), "The overhead must leave at least half of the page for rows.")]
            : base.Check();

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec =>
            spec.IsSecondary
                ? new BTree(pool, Heap.Align(spec.KeySize - spec.PrimaryKeySize) + HeapIndex.PointerSize, 0, spec)
                : new HeapIndex(
                    new BTree(pool, Heap.Align(spec.KeySize), HeapIndex.PointerSize),
                    new Heap(pool, spec.KeySize, Heap, Purge),
                    largestInline: -1
                );
    }
}
