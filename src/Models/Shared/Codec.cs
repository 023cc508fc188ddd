using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// How far values shrink is a property of the data, <c>data.compressesTo</c>. A codec only decides what that costs.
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
    public static void Compress(this Steps steps, Codec codec, double rawBytes) =>
        steps.Compute(rawBytes / Size.KiB * steps.Cpu.CompressKibibyte.Nanoseconds * Effort(codec).Compress);

    public static void Decompress(this Steps steps, Codec codec, double rawBytes) =>
        steps.Compute(rawBytes / Size.KiB * steps.Cpu.DecompressKibibyte.Nanoseconds * Effort(codec).Decompress);

    // Time relative to Snappy, at each codec's fastest usual level. Assumed, in line with published benchmarks.
    private static (double Compress, double Decompress) Effort(Codec codec) =>
        codec switch
        {
            Codec.None => (0, 0),
            Codec.Snappy => (1, 1),
            Codec.Lz4 => (0.8, 0.4),
            Codec.Zstd => (1.5, 1.2),
            _ => (5, 4),
        };
}
