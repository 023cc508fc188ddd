using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.BTrees;

internal sealed class ClusteredBTreePlanner(ClusteredBTreeSettings settings, DataSettings data)
    : BTreePlanner(settings, data)
{
    // An undo page is left when it is three quarters full, or sooner if the next record is long.
    private const double UndoFill = 2.0 / 3;

    private readonly UndoSettings _undo = settings.UndoLog;
    private readonly long _versionsKept = settings.Purge ? 0 : VersionsNeverRemoved * data.Rows;
    private readonly bool _hasInnoDbRules = settings.InnoDb.InnoDbRules;
    private readonly bool _hasFixedBlocks = settings.HasFixedBlocks;

    public override double SpaceNeeded => base.SpaceNeeded + (_undo.Undo ? UndoSpace() : 0) + PrivatePages();

    public override MiniatureAccuracy Accuracy =>
        _hasFixedBlocks
            ? new() { UncheckedFeatures = [.. base.Accuracy.UncheckedFeatures, "compressed rows"] }
            : base.Accuracy;

    private double UndoSpace()
    {
        double busyPages = 2.0 * _undo.UndoSegments * Pages.PageSize;
        double version = Data.KeySize + _undo.RowBytes(Data.ValueSize) + _undo.UndoTransactionOverhead;
        return busyPages + (_versionsKept * version / UndoFill);
    }

    // A row of over a third of a page may end up alone in one, and so may the last part of each version of its value.
    private double PrivatePages()
    {
        int page = _hasFixedBlocks ? Math.Min(Pages.CompressedPageUnit, Pages.PageSize) : Pages.PageSize;
        bool hasLargeRows = _hasInnoDbRules && Data.KeySize + Data.LargestValue > page / 3;
        return hasLargeRows ? (double)(Data.Rows + _versionsKept) * Math.Min(page, 2 * Data.ValueSize) : 0;
    }
}
