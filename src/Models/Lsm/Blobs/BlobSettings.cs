using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Models;

/// <summary>Keeping large values out of the tree, as RocksDB's BlobDB does. The defaults are RocksDB's.</summary>
public sealed record BlobSettings : IConditionalSettings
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

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (!BlobFiles)
        {
            yield return UnusedSettings.AllOf<BlobSettings>("blobFiles is false", except: nameof(BlobFiles));
        }
        else if (!BlobGc)
        {
            yield return new("blobGc is false", nameof(BlobGcAge));
        }
    }
}
