using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Pages;

/// <summary>Plans for any engine that updates pages in place through a buffer pool.</summary>
internal class PagePlanner(PageSettings pages, DataSettings data) : EnginePlanner(data)
{
    // Enough for the pool's dirty pages to settle. Assumed.
    private const double OverwritesToDirtyThePool = 0.1;

    public override long MaxScale => PageMiniature.MaxScale(Pages.PageSize, Pages.LogSizeFor(Data), Data);

    public override long MaxTimedScale =>
        Pages.FullCheckpoints ? long.MaxValue : PageMiniature.MaxScaleOfBatches(Pages.LogSizeFor(Data), Data);

    public override double SpaceNeeded
    {
        get
        {
            // A tree that has just split all its pages is half full.
            double tree = 2 * (Data.Bytes + (Data.Entries * Pages.RowOverhead));
            long doublewrite = Pages.Doublewrite ? (long)PageCleaner.LargestBatch * Pages.PageSize : 0;
            return tree + Pages.LogSizeFor(Data) + doublewrite;
        }
    }

    public override double OverwritesToAge => MovesRows ? base.OverwritesToAge : OverwritesToDirtyThePool;

    protected PageSettings Pages { get; } = pages;

    /// <summary>Whether overwrites change the shape of pages. A row that is rewritten where it lies does not.</summary>
    protected virtual bool MovesRows => Data.Entries > Data.Rows || Data.ValueDistribution != ValueDistribution.Fixed;

    public override Allocation AllocationPerIndex(double writes) =>
        Allocation.OfPages(nameof(Pages.PageSize), Pages.PageSize, Data);
}
