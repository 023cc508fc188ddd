using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.BTrees;

namespace IndexSim.Models;

/// <summary>
/// What the B-tree engines share: pages in a buffer pool that takes most of memory and bypasses the OS cache.
/// </summary>
public abstract partial record BTreeSettings : StoreSettings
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

    public override EnginePlanner Planner(DataSettings data) => new BTreePlanner(this, data);

    public override EngineTextbook Textbook() =>
        new(context => BTreeFormulas.InPlace(context, Pages, HasHeap)) { IsBaselineBTree = true };

    private protected virtual bool HasHeap => false;
}

/// <summary>Rows are in a heap, in the order in which they came, and every index points at them.</summary>
[Component("btree-nonclustered", "B-tree that points into a heap of rows")]
public sealed partial record NonClusteredBTreeSettings : BTreeSettings
{
    [Inline]
    public HeapSettings Heap { get; init; } = new();

    private protected override bool HasHeap => true;

    public override EnginePlanner Planner(DataSettings data) => new NonClusteredBTreePlanner(this, data);

    public override IEnumerable<SettingProblem> Check() =>
        Heap.HeapPageOverhead > Pages.PageSize / 2
            ? [new(nameof(Heap.HeapPageOverhead), "The overhead must leave at least half of the page for rows.")]
            : base.Check();

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec => BTreeTables.NonClustered(pool, Pages.Layout, spec, Heap, Purge);
    }

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        string[] vacuumKeys = [nameof(Heap.Vacuum), nameof(Heap.VacuumScaleFactor), nameof(Heap.VacuumThreshold)];
        return Heap.RowVersions ? base.Unused() : [.. base.Unused(), new("rowVersions is false", vacuumKeys)];
    }
}
