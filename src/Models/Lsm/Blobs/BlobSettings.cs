using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Keeping large values out of the tree, as RocksDB's BlobDB does. The defaults are RocksDB's.</summary>
public sealed record BlobSettings
{
    [Setting("Whether a flush moves values to blob files, and leaves references to them in the tree.")]
    public bool BlobFiles { get; init; }

    [Setting("Smaller values stay in the tree.", Unit.Bytes)]
    public long MinBlobSize { get; init; }

    [Setting("A job starts another blob file at this size.", Unit.Bytes, Min = 64)]
    public long BlobFileSize { get; init; } = 256 * Size.MiB;

    [Setting("How blobs are compressed.")]
    public Codec BlobCompression { get; init; }

    [Setting(
        "Whether compactions copy the blobs of surviving keys out of old files. "
            + "Without it, a file goes only when all its keys have."
    )]
    public bool BlobGc { get; init; }

    [Setting("The share of blob files, oldest first, that compactions copy out of.", Unit.Share)]
    public double BlobGcAge { get; init; } = 0.25;

    internal long MaxScale(DataSettings data) =>
        BlobFiles ? BlobFileSize / Math.Max(Scale.PagesPerFile * Size.Page, 16L * data.ValueSize) : long.MaxValue;

    // One cold blob holds a whole file, so under skew the files come to many times the data.
    internal double SpaceNeeded(DataSettings data) =>
        BlobFiles ? 12 * (data.Bytes + (data.Rows * (double)BlobStore.RecordHeader)) : 0;
}
