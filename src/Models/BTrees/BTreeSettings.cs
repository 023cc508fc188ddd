using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres;
using IndexSim.Models.Postgres.Logging;
using IndexSim.Models.Postgres.Vacuuming;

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

    [Inline]
    public RowVersionSettings Versions { get; init; } = new();

    internal override int LogPageSize => Heap.RowVersions ? RecordLog.PageSize : base.LogPageSize;

    private protected override bool HasHeap => true;

    public override EnginePlanner Planner(DataSettings data) => new NonClusteredBTreePlanner(this, data);

    public override IEnumerable<SettingProblem> Check() =>
        Heap.HeapPageOverhead > Pages.PageSize / 2
            ? [new(nameof(Heap.HeapPageOverhead), "The overhead must leave at least half of the page for rows.")]
            : base.Check();

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return Heap.RowVersions
            ? new Instance(pool, this).Open
            : spec => BTreeTables.NonClustered(pool, Pages.Layout, spec, Heap);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        [.. base.Unused(), .. Heap.RowVersions ? UnusedWithVersions() : UnusedInPlace()];

    private protected override IEnumerable<string> Timed() => VacuumPaceSettings.Keys;

    private IEnumerable<UnusedSettings> UnusedInPlace()
    {
        const string Reason = "rowVersions is false";
        yield return new(Reason, nameof(Heap.Vacuum), nameof(Heap.VacuumScaleFactor), nameof(Heap.VacuumThreshold));
        yield return UnusedSettings.AllOf<RowVersionSettings>(Reason);
        yield return UnusedSettings.AllOf<VacuumPaceSettings>(Reason);
    }

    private IEnumerable<UnusedSettings> UnusedWithVersions()
    {
        yield return new(
            "the indexes of a heap of row versions follow PostgreSQL's own rules",
            nameof(Pages.SplitAtRuns),
            nameof(Pages.MergeThreshold),
            nameof(Pages.ReadsNeighbourLeaf),
            nameof(Pages.ReadAheadPages),
            nameof(Pages.ReadAheadThreshold)
        );

        string[] insertKeys = [nameof(Versions.VacuumInsertScaleFactor), nameof(Versions.VacuumInsertThreshold)];
        if (!Heap.Vacuum || !Purge)
        {
            string[] deadKeys = [nameof(Heap.VacuumScaleFactor), nameof(Heap.VacuumThreshold)];
            string[] keys =
            [
                .. deadKeys,
                .. insertKeys,
                .. VacuumPaceSettings.Keys,
                nameof(Versions.VacuumAfterInserts),
                nameof(Versions.VacuumMemory),
            ];
            yield return new(Purge ? "vacuum is false" : "purge is false", keys);
        }
        else if (!Versions.VacuumAfterInserts)
        {
            yield return new("vacuumAfterInserts is false", insertKeys);
        }

        if (!Pages.FullPageWrites && !Versions.LogHints)
        {
            yield return new("no page image is logged", nameof(Versions.ImageCompression));
        }

        if (!Pages.FullCheckpoints)
        {
            yield return new("fullCheckpoints is false", nameof(Versions.LogSegmentSize));
        }
    }
}
