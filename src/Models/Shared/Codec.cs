using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// How far values shrink is a property of the data: <c>data.compressesTo</c>, or a codec's own <c>data.codecs</c>.
/// </summary>
public enum Codec
{
    None,
    Snappy,
    Lz4,
    Zstd,
    Zlib,
}

public static class Codecs
{
    /// <summary>The share of a value that a codec leaves.</summary>
    public static double ShareLeftBy(this DataSettings data, Codec codec) =>
        data.StatedShare(codec) ?? data.CompressesTo;

    /// <summary>The same, or null if <c>data.codecs</c> leaves the codec out.</summary>
    public static double? StatedShare(this DataSettings data, Codec codec) =>
        codec switch
        {
            Codec.None => 1,
            Codec.Snappy => data.Codecs.Snappy,
            Codec.Lz4 => data.Codecs.Lz4,
            Codec.Zstd => data.Codecs.Zstd,
            _ => data.Codecs.Zlib,
        };

    public static void Compress(this Steps steps, Codec codec, double rawBytes) =>
        steps.Compute(rawBytes / Size.KiB * steps.Cpu.CompressKibibyte.Nanoseconds * Effort(codec).Compress);

    public static void Decompress(this Steps steps, Codec codec, double rawBytes) =>
        steps.Compute(rawBytes / Size.KiB * steps.Cpu.DecompressKibibyte.Nanoseconds * Effort(codec).Decompress);

    // Time relative to Snappy, at each codec's fastest usual level. Decoding was measured on RocksDB's 4 KiB blocks.
    // Encoding is assumed, in line with published benchmarks.
    private static (double Compress, double Decompress) Effort(Codec codec) =>
        codec switch
        {
            Codec.None => (0, 0),
            Codec.Snappy => (1, 1),
            Codec.Lz4 => (0.8, 0.4),
            Codec.Zstd => (1.5, 2.2),
            _ => (5, 6),
        };
}
