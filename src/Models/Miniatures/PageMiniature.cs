using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How a tree of pages shrinks. Its pages keep their size, so it has fewer of them, and fewer levels.
/// </summary>
internal sealed class PageMiniature(StoreContext context) : Miniature(context)
{
    // With fewer leaves than this, the cache's share of them would be too coarse.
    private const int FewestLeaves = 256;

    // With fewer parents than this, the last one's fill would distort their mean.
    private const int FewestParents = 8;

    public static long MaxScale(int pageSize, long logSize, DataSettings data)
    {
        long byLeaves = (long)(data.Bytes / pageSize / FewestLeaves);
        return Math.Min(StoreMiniature.MaxScaleOfLog(logSize, data), byLeaves);
    }

    /// <summary>
    /// The cleaner's batches do not shrink, and it has only about the last quarter of the log to fill them from. If
    /// that held too few rows, the batches would be small and the clients would stop for each one.
    /// </summary>
    public static long MaxScaleOfBatches(long logSize, DataSettings data)
    {
        // Assumed, from a sweep of scales with a 16 MiB log on disks. Throughput stayed within 2% down to 19 batches,
        // and was 7% low at 9 and 29% low at 5.
        const int FewestBatches = 16;
        double batch = PageCleaner.LargestBatch * data.Bytes / data.Rows;
        return (long)(logSize / (FewestBatches * batch));
    }

    public ScaledBytes ReservedFrames(PageSettings pages) =>
        Scale.ShrinkBytes((long)pages.ReservedFrames * pages.PageSize);

    public long Frames(long frames) => Scale.Shrink(frames);

    /// <summary>Unlike <see cref="Frames"/>, this may shrink to none.</summary>
    public long WholeFrames(long frames) => frames / Scale.Factor;

    public long EvictionBatch(PageSettings pages) => Scale.Shrink(pages.EvictionBatch);

    /// <summary>Each segment keeps two pages in the pool, so there are fewer in a smaller pool.</summary>
    public long UndoSegments(UndoSettings undo) => Scale.Shrink(undo.UndoSegments);

    public long PurgeBatch(UndoSettings undo) => Scale.Shrink(undo.PurgeBatch);

    /// <summary>
    /// The share of the times that purge frees a segment's last page. A miniature has at least one segment, and would
    /// otherwise free too many pages for its rows.
    /// </summary>
    public double ShareOfUndoReleases(UndoSettings undo)
    {
        double realPerRow = (double)undo.UndoSegments / undo.PurgeBatch;
        double ownPerRow = (double)UndoSegments(undo) / PurgeBatch(undo);
        return Math.Min(1, realPerRow / ownPerRow);
    }

    public long VacuumThreshold(HeapSettings heap) => Scale.Shrink(heap.VacuumThreshold);

    /// <summary>How far from the middle a load splits a leaf, as a share of the half.</summary>
    /// <remarks>
    /// Under random keys, leaves fill and split in waves. Those fade as each generation of splits adds a variance of
    /// 1 / rows to the leaves' relative widths. A miniature lacks log2(scale) generations, so its load shares their
    /// variance among the generations that it has.
    /// </remarks>
    public double SplitUnevenness(Node leaf)
    {
        if (IsFullSize)
        {
            return 0;
        }

        double generations = Math.Max(1, Math.Log2((double)Scale.Shrink(Data.Rows) / leaf.Count));
        double deviation = Math.Sqrt(Math.Log2(Scale.Factor) / generations / leaf.Count);

        // A uniform draw from -1 to 1 has a deviation of 1 / sqrt(3).
        double draw = (2 * Hash.Share(Hash.Mix(leaf.Page, leaf.Last))) - 1;
        return Math.Sqrt(3) * deviation * draw;
    }

    /// <summary>
    /// The real tree's pages on each level, from the leaves up. The top levels that a miniature lacks are extrapolated
    /// with its fanout or, if it has too few inner pages to tell, with its fill.
    /// </summary>
    public List<double> LevelsAtFullSize(TreePage[][] levels, double fill, double childrenInFullPage)
    {
        bool hasManyParents = levels.Length > 1 && levels[1].Length >= FewestParents;
        double fanout = hasManyParents
            ? (double)levels[0].Length / levels[1].Length
            : Math.Max(fill, 0.5) * childrenInFullPage;
        IEnumerable<double> known = IsFullSize
            ? levels.Select(level => (double)level.Length)
            : [AtFullSize(levels[0].Length)];
        return TreeLevels.UpToRoot(known, fanout);
    }
}
