using IndexSim.Core;
using IndexSim.Core.Caching;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>How a store's logs and checkpoints shrink.</summary>
internal sealed class StoreMiniature(StoreContext context) : Miniature(context)
{
    /// <summary>A log's thread writes once this much has piled up.</summary>
    public ScaledBytes LogChunk => new(Scale.ShrinkToPages(Size.StreamRequest));

    /// <summary>
    /// A log has to keep a file's worth of pages, and enough records that the last one does not matter.
    /// </summary>
    public static long MaxScaleOfLog(long logSize, DataSettings data)
    {
        const int FewestRecords = 64;
        return logSize / Math.Max(SmallestFile, FewestRecords * RowSize(data));
    }

    /// <summary>Requests keep their real size, so a buffer has to cover a few of them at any scale.</summary>
    public ScaledBytes LogBuffer(long realBytes)
    {
        const int FewestRequests = 4;
        return ScaledBytes.Max(new(FewestRequests * Size.StreamRequest), Scale.ShrinkBytes(realBytes));
    }

    public ScaledBytes WalSegment(long realBytes) => new(Math.Max(Scale.ShrinkToPages(realBytes), SmallestFile));

    public ScaledBytes BinlogFile(long realBytes) => new(Math.Max(Scale.Shrink(realBytes), SmallestFile));

    /// <summary>A place for the indexes and filters that compete for a cache, or null if they need none.</summary>
    public MetadataCache? MetadataBeside(Cache blocks) => IsFullSize ? null : new MetadataCache(blocks, Scale);

    /// <summary>The log that may pile up between checkpoints.</summary>
    public ScaledBytes RecoveryLog(long realBytes) => Scale.ShrinkBytes(realBytes);

    /// <summary>
    /// A miniature lives 1 / scale as long, so a timer that paces its background work shrinks with it.
    /// </summary>
    public Duration Timer(Duration real) => Scale.Shrink(real);
}
