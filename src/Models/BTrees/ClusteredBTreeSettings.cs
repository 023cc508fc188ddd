using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Models.BTrees;

namespace IndexSim.Models;

/// <summary>
/// Rows are in the leaves of the primary index. A row too large for half a page goes to overflow pages.
/// </summary>
[Component("btree-clustered", "B-tree with rows in its leaves")]
public sealed partial record ClusteredBTreeSettings : BTreeSettings
{
    [Inline]
    public UndoSettings UndoLog { get; init; } = new();

    public override EnginePlanner Planner(DataSettings data) => new ClusteredBTreePlanner(this, data);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        UndoLog? undo = UndoLog.Undo ? new UndoLog(pool, UndoLog, Purge) : null;
        return spec => ClusteredTables.Open(pool, Pages.Layout, spec, undo);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        UndoLog.Undo
            ? base.Unused()
            :
            [
                .. base.Unused(),
                UnusedSettings.AllOf<UndoSettings>("undo is false", except: nameof(UndoSettings.Undo)),
            ];
}
