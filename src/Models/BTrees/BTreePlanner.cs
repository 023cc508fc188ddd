using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

internal class BTreePlanner(BTreeSettings settings, DataSettings data) : PagePlanner(settings.Pages, data)
{
    /// <summary>
    /// Old versions that are never removed have no bound. This many for each row is room for the warm-up and a few more
    /// updates.
    /// </summary>
    protected const int VersionsNeverRemoved = 8;

    public override MiniatureAccuracy Accuracy =>
        new() { UncheckedFeatures = Pages.FullPageWrites ? ["full-page writes"] : [] };
}

internal sealed class NonClusteredBTreePlanner(NonClusteredBTreeSettings settings, DataSettings data)
    : BTreePlanner(settings, data)
{
    private readonly HeapSettings _heap = settings.Heap;
    private readonly bool _isVacuumed = settings.Purge && settings.Heap.Vacuum;

    public override double SpaceNeeded
    {
        get
        {
            double halfFullIndexes = 2 * Data.Entries * (Data.KeySize + HeapIndex.PointerSize);
            double rows = (double)Data.Rows * _heap.RowBytes(Data.KeySize + Data.ValueSize);
            double freeShare = (1 / _heap.HeapFill) - 1;
            return base.SpaceNeeded + halfFullIndexes + (rows * (freeShare + DeadVersionsPerRow()));
        }
    }

    protected override bool MovesRows => _heap.RowVersions || base.MovesRows;

    private double DeadVersionsPerRow()
    {
        if (!_heap.RowVersions)
        {
            return 0;
        }

        return _isVacuumed ? 1 + _heap.VacuumScaleFactor : VersionsNeverRemoved;
    }
}
