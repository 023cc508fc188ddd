using System.Collections.Immutable;
using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB's options that choose a codec for each level.</summary>
internal static class RocksDbCompression
{
    private static readonly (string, Codec)[] Codecs =
    [
        ("kNoCompression", Codec.None),
        ("kSnappyCompression", Codec.Snappy),
        ("kLZ4Compression", Codec.Lz4),
        ("kLZ4HCCompression", Codec.Zlib),
        ("kZSTD", Codec.Zstd),
        ("kZSTDNotFinalCompression", Codec.Zstd),
        ("kZlibCompression", Codec.Zlib),
        ("kBZip2Compression", Codec.Zlib),
        ("kXpressCompression", Codec.Zlib),
        ("none", Codec.None),
        ("snappy", Codec.Snappy),
        ("lz4", Codec.Lz4),
        ("zstd", Codec.Zstd),
        ("zlib", Codec.Zlib),
    ];

    public static void Translate(EngineOptions options)
    {
        const string PerLevel = "compression_per_level";
        const string Bottommost = "bottommost_compression";
        Codec? usual = options.Choice("compression", Codecs);
        options.Set("compression", usual, "compression");
        options.Set("blobCompression", options.Choice("blob_compression_type", Codecs), "blob_compression_type");

        // The list wins over "compression". Entries beyond the last level are never used.
        int depth = (int)Math.Clamp(options.Number("num_levels") ?? 7, 1, 100);
        if (options[PerLevel]?.Text != "" && options.Read(PerLevel, Parse) is { } listed)
        {
            // But FIFO compaction takes only a flush's codec from it.
            Codec[] levels = RocksDbCompaction.IsFifo(options)
                ? [listed[0], usual ?? Codec.Snappy]
                : [.. listed.Take(depth)];
            SetLevels(options, levels, PerLevel);
        }

        bool hasBottommost = options[Bottommost] is { Text: not "kDisableCompressionOption" };
        options.Set("lastLevelCompression", hasBottommost ? options.Choice(Bottommost, Codecs) : null, Bottommost);
    }

    private static ImmutableArray<Codec> Parse(string list) =>
        [.. list.Split(':').Select(name => EngineOptions.Choose(name, Codecs))];

    // Most lists are some plain levels and then one codec. Any other is also given whole.
    private static void SetLevels(EngineOptions options, Codec[] levels, string option)
    {
        int plain = levels.TakeWhile(codec => codec == Codec.None).Count();
        Codec upper = levels.ElementAtOrDefault(plain);
        bool isOneCodec = levels.Skip(plain).All(codec => codec == upper);
        string whole = string.Join(':', levels.Select(codec => Names.Dashed(codec)));
        options.Set("uncompressedLevels", plain, option);
        options.Set("compression", upper, option);
        options.Set("levelCodecs", isOneCodec ? null : whole, option);
    }
}
