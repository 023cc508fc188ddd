using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.Hashing;

/// <param name="settings">The table.</param>
/// <param name="data">The rows.</param>
/// <param name="splitLoad">The load that linear hashing is held at, if it is.</param>
internal sealed class HashPlanner(HashTableSettings settings, DataSettings data, double? splitLoad)
    : PagePlanner(settings.Pages, data)
{
    // Down to a load of 0.8, the room that is planned for a tree is enough for the buckets.
    private const double PagesPerFullPageInTree = 1.25;

    /// <summary>The most rows that a page may have without causing a split, if there is a limit.</summary>
    public int? SplitRows { get; init; }

    public override double SpaceNeeded
    {
        get
        {
            double sparseOverflowPages = Data.Bytes / 2;
            double pointersToLargeValues = 2 * Data.Entries * HeapIndex.PointerSize;
            return base.SpaceNeeded + sparseOverflowPages + pointersToLargeValues + SparseBuckets() + UnfilledPages();
        }
    }

    private double UnfilledPages()
    {
        bool hasPrivatePages = settings.PrivateValuePages && Data.LargestValue > settings.LargestInline;
        double lastOfEachValue = hasPrivatePages ? Data.Rows : 0;
        double halfOfSplitRows = 2 * Data.Entries / SplitRows ?? 0;
        return (lastOfEachValue + halfOfSplitRows) * Pages.PageSize;
    }

    private double SparseBuckets()
    {
        double rows = Data.Bytes + (Data.Entries * Pages.RowOverhead);
        return splitLoad is { } load ? Math.Max(0, (1 / load) - PagesPerFullPageInTree) * rows : 0;
    }
}
