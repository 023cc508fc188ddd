using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>A file's data takes (entries x EntryBytes + value bytes) x Ratio.</summary>
internal readonly record struct Encoding(Codec Codec, double EntryBytes, double Ratio)
{
    public double Bytes(long entries, long valueBytes) => ((entries * EntryBytes) + valueBytes) * Ratio;
}

/// <summary>
/// Which codec each level of one tree has, and what it leaves of an entry. Values are taken to be like db_bench's: in
/// pieces, of which a share is fresh and the rest repeats it. The fresh bytes stay, and each repeat costs a token.
/// </summary>
internal sealed class BlockCodecs(LsmTreeSettings tree, IndexSpec spec, DataSettings data)
{
    // The size of the pieces in db_bench's RandomGenerator.
    private const int PieceSize = 100;

    // LevelDB and RocksDB store a block as it is unless its codec saves an eighth.
    private const double LargestShareKept = 7.0 / 8;

    // The bytes that differ between sequence numbers, which the last level sets to 0.
    private const int VaryingBytes = 3;

    // One of Snappy's tokens copies at most this much.
    private const int LongestSnappyCopy = 64;

    // A restart point leaves its offset, and a token for the prefix that its key repeats. Random fields repeat none.
    private const int RestartOffset = 4;
    private const int PrefixToken = 3;

    // The files on which a header's bytes were measured had a restart point for this many entries.
    private const int MeasuredRestartInterval = 16;

    private readonly IReadOnlyList<Codec> _byLevel = tree.Codecs.ByLevel();

    public Codec At(int depth, bool isLast)
    {
        if (_byLevel.Count == 0)
        {
            return tree.Lsm.CodecAt(depth, isLast);
        }

        return (isLast ? tree.Lsm.LastLevelCompression : null) ?? _byLevel[Math.Clamp(depth, 0, _byLevel.Count - 1)];
    }

    /// <summary>The share of a value that is fresh to a codec.</summary>
    public double ShareLeft(Codec codec) => codec == Codec.None ? 1 : spec.CompressesTo ?? data.ShareLeftBy(codec);

    /// <param name="codec">The file's codec.</param>
    /// <param name="plain">The file's entries without one.</param>
    /// <param name="valueSize">Bytes in a typical value, as the file holds it.</param>
    /// <param name="isOldest">Whether nothing older lies under the file.</param>
    public Encoding Encode(Codec codec, Encoding plain, int valueSize, bool isOldest)
    {
        double share = ShareLeft(codec);

        // A benchmark's own share is that of whole entries, tokens and all.
        if (codec == Codec.None || !tree.Codecs.CodecOverhead || spec.CompressesTo is not null)
        {
            return plain with { Codec = codec, Ratio = share };
        }

        // A reference to a blob is shorter than its value, and has nothing that repeats.
        bool repeats = share < 1 && valueSize > 0 && valueSize == spec.ValueSize;
        double ratio = repeats ? share + TokenShare(codec, share, valueSize) : 1;
        double entryBytes =
            HeaderBytes(codec) + FurtherRestartBytes() + FreshKeyBytes(codec) + (isOldest ? 0 : VaryingBytes);
        var packed = new Encoding(codec, entryBytes / ratio, ratio);
        bool isWorthIt = packed.Bytes(1, valueSize) <= LargestShareKept * plain.Bytes(1, valueSize);
        return isWorthIt ? packed : plain with { Codec = codec };
    }

    // What is left of an entry's lengths, its type and a key that counts up. This and the next were measured on
    // RocksDB 11.12's files of 4 KiB blocks, with values of 30 to 1,000 B.
    private static double HeaderBytes(Codec codec) =>
        codec switch
        {
            Codec.Snappy => 11,
            Codec.Lz4 => 12,
            _ => 5.5,
        };

    // The tokens of one piece. Zstandard and zlib shorten theirs with an entropy code.
    private static double RepeatBytes(Codec codec, double freshShare) =>
        codec switch
        {
            Codec.Snappy => (1 - freshShare) * PieceSize > LongestSnappyCopy ? 7.5 : 5.5,
            Codec.Lz4 => 5.5,
            Codec.Zstd => 3,
            _ => 4,
        };

    // A share that was measured with this codec has its tokens in it.
    private double TokenShare(Codec codec, double freshShare, int valueSize)
    {
        double pieces = Math.Ceiling((double)valueSize / PieceSize);
        return data.StatedShare(codec) is null ? pieces * RepeatBytes(codec, freshShare) / valueSize : 0;
    }

    private double FurtherRestartBytes() =>
        tree.Lsm.RestartInterval is > 0 and < MeasuredRestartInterval and var interval
            ? (RestartOffset + (spec.IsSecondary ? 0 : PrefixToken))
                * ((1.0 / interval) - (1.0 / MeasuredRestartInterval))
            : 0;

    // Keys that share a prefix are taken to be a counter and padding, and others to be random.
    private double FreshKeyBytes(Codec codec)
    {
        if (tree.Lsm.SharedPrefix == 0)
        {
            return spec.KeySize;
        }

        int field = spec.KeySize - spec.PrimaryKeySize;
        double freshField = Math.Max(0, field - FileFormat.SharedByRandomKeys(data.Rows));
        return spec.IsSecondary ? freshField + IdBytes(codec) : 0;
    }

    // A secondary index's ids come in no order. Without an entropy code, one takes whole bytes and a token's first.
    private double IdBytes(Codec codec)
    {
        double information = Math.Log(Math.Max(1, data.Rows), newBase: 256);
        return codec is Codec.Snappy or Codec.Lz4 ? Math.Ceiling(information) + 1 : information;
    }
}
