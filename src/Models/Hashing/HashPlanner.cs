using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.Hashing;

/// <param name="pages">The buckets' pages.</param>
/// <param name="data">The rows.</param>
/// <param name="splitLoad">The load that linear hashing is held at, if it is.</param>
internal sealed class HashPlanner(PageSettings pages, DataSettings data, double? splitLoad) : PagePlanner(pages, data)
{
    // Down to a load of 0.8, the room that is planned for a tree is enough for the buckets.
    private const double PagesPerFullPageInTree = 1.25;

    public override double SpaceNeeded
    {
        get
        {
            double sparseOverflowPages = Data.Bytes / 2;
            double pointersToLargeValues = 2 * Data.Entries * HeapIndex.PointerSize;
            return base.SpaceNeeded + sparseOverflowPages + pointersToLargeValues + SparseBuckets();
        }
    }

    private double SparseBuckets()
    {
        double rows = Data.Bytes + (Data.Entries * Pages.RowOverhead);
        return splitLoad is { } load ? Math.Max(0, (1 / load) - PagesPerFullPageInTree) * rows : 0;
    }
}
