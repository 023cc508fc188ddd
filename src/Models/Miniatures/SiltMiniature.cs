using IndexSim.Core;
using IndexSim.Models.Silt;

namespace IndexSim.Models.Miniatures;

/// <summary>How SILT shrinks. It keeps its partitions and its number of stores, and each has fewer slots.</summary>
internal sealed class SiltMiniature(StoreContext context, SiltSettings settings) : Miniature(context)
{
    /// <summary>A log store has to stay a file of many pages, and a table of many buckets.</summary>
    public static long MaxScale(SiltSettings settings, DataSettings data)
    {
        const double FewestBuckets = 16;
        double slotsToFillFile = (double)SmallestFile / (RowSize(data) + settings.RecordOverhead);
        double fewestSlots = Math.Max(FewestBuckets * CuckooTable.Ways, slotsToFillFile);
        return Math.Max(1, (long)(settings.SlotsFor(data) / fewestSlots));
    }

    /// <summary>The slots of a new log store, in a partition that has this many sorted keys.</summary>
    public long LogSlots(int sortedKeys) =>
        Math.Max(CuckooTable.Ways, Scale.Shrink(settings.SlotsFor(Data, AtFullSize(sortedKeys))));
}
