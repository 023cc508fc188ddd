using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>How index+log shrinks. The log keeps its number of segments, and each becomes smaller.</summary>
internal sealed class ValueLogMiniature(StoreContext context, IndexLogSettings settings) : Miniature(context)
{
    public ScaledBytes SegmentSize => Scale.ShrinkBytes(settings.SegmentSizeFor(Data));

    public long WriteBufferKeys => Scale.Shrink(settings.WriteBufferKeys);

    /// <summary>A segment has to keep its pages, and as many records.</summary>
    public static long MaxScale(IndexLogSettings settings, DataSettings data) =>
        settings.SegmentSizeFor(data) / Math.Max(SmallestFile, Scale.PagesPerFile * RowSize(data));

    /// <summary>A trie's batch has to keep a few keys, or they share no nodes.</summary>
    public static long MaxScaleOfTrie(IndexLogSettings settings)
    {
        const int FewestKeys = 4;
        return Math.Max(1, settings.WriteBufferKeys / FewestKeys);
    }
}
