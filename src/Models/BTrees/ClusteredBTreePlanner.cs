using IndexSim.Core;

namespace IndexSim.Models.BTrees;

internal sealed class ClusteredBTreePlanner(ClusteredBTreeSettings settings, DataSettings data)
    : BTreePlanner(settings, data)
{
    private readonly UndoSettings _undo = settings.UndoLog;
    private readonly long _versionsKept = settings.Purge ? 0 : VersionsNeverRemoved * data.Rows;

    public override double SpaceNeeded => base.SpaceNeeded + (_undo.Undo ? UndoSpace() : 0);

    private double UndoSpace()
    {
        double busyPages = 2.0 * _undo.UndoSegments * Pages.PageSize;
        double version = _undo.RowBytes(Data.ValueSize) + _undo.UndoTransactionOverhead;
        return busyPages + (_versionsKept * version);
    }
}
