using IndexSim.Core;
using IndexSim.Core.Caching;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Models.BTrees;
using IndexSim.Models.InnoDb;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models;

/// <summary>
/// Rows are in the leaves of the primary index. A row too large for half a page goes to overflow pages.
/// </summary>
[Component("btree-clustered", "B-tree with rows in its leaves")]
public sealed partial record ClusteredBTreeSettings : BTreeSettings
{
    [Inline]
    public UndoSettings UndoLog { get; init; } = new();

    [Inline]
    public InnoDbSettings InnoDb { get; init; } = new();

    [Inline]
    public PoolOrderSettings Order { get; init; } = new();

    internal bool HasFixedBlocks =>
        InnoDb.InnoDbRules && Pages is { CachesCompressed: true, PageCompression: not Codec.None };

    private bool HasInnoDbList => InnoDb.InnoDbRules && EvictsInOrder;

    public override EnginePlanner Planner(DataSettings data) => new ClusteredBTreePlanner(this, data);

    // Under lru the list has an old part too, which a page leaves at its first use.
    internal override CachePolicySettings ReplacementIn(StoreContext context) =>
        HasInnoDbList ? new InnoDbList.Settings().In(new PageMiniature(context)) : Replacement;

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        pool.Order = HasInnoDbList ? new PoolOrder(pool, Order) : null;
        UndoLog? undo = UndoLog.Undo ? new UndoLog(pool, UndoLog, Purge) : null;
        if (!InnoDb.InnoDbRules)
        {
            return spec => ClusteredTables.Open(pool, Pages.Layout, spec, undo);
        }

        // The tables share one map, although each has its own in the server.
        var map = new SpaceMap(pool);
        return spec => new InnoDbIndex(pool, spec, InnoDb, map, undo);
    }

    private protected override IEnumerable<string> Timed() => [nameof(UndoLog.PurgeThreads)];

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        List<UnusedSettings> unused = [.. base.Unused()];
        if (!UndoLog.Undo)
        {
            unused.Add(UnusedSettings.AllOf<UndoSettings>("undo is false", except: nameof(UndoSettings.Undo)));
        }

        if (!HasInnoDbList || CachePolicy != CachePolicy.Midpoint)
        {
            string reason = InnoDb.InnoDbRules ? "the cache policy is not midpoint" : "innoDbRules is false";
            unused.Add(UnusedSettings.AllOf<PoolOrderSettings>(reason));
        }

        if (!HasFixedBlocks)
        {
            string reason = InnoDb.InnoDbRules ? "the pool holds no compressed pages" : "innoDbRules is false";
            unused.Add(UnusedSettings.AllOf<InnoDbSettings>(reason, except: nameof(InnoDbSettings.InnoDbRules)));
        }

        return unused;
    }
}
