using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB 8.5's options, as its OPTIONS file spells them.</summary>
internal sealed class RocksDbVocabulary : IVocabulary
{
    private const string WholeKeys = "whole_key_filtering";

    // A size that no database reaches, and that can still be multiplied by a fanout without overflowing.
    private const double Endless = 1L << 50;

    // The most that the settings l0Trigger and compactionThreads take.
    private const double MostFiles = 1_000_000;
    private const double MostThreads = 256;

    private static readonly (string Option, string Setting)[] Synonyms =
    [
        ("max_bytes_for_level_multiplier", "fanout"),
        ("level_compaction_dynamic_level_bytes", "dynamicLevels"),
        ("level_compaction_dynamic_file_size", "alignFiles"),
        ("cache_index_and_filter_blocks", "cacheMetadata"),
        ("pin_l0_filter_and_index_blocks_in_cache", "pinL0Metadata"),
        ("use_direct_reads", "directIo"),
        ("enable_blob_files", "blobFiles"),
        ("enable_blob_garbage_collection", "blobGc"),
        ("blob_garbage_collection_age_cutoff", "blobGcAge"),
    ];

    // Beyond its most, each of these means "never" or "no limit".
    private static readonly (string Option, string Setting, double Most)[] Amounts =
    [
        ("write_buffer_size", "memtableSize", 64.0 * Size.GiB),
        ("max_write_buffer_number", "memtables", 1000),
        ("target_file_size_base", "fileSize", 64.0 * Size.GiB),
        ("max_bytes_for_level_base", "baseLevelSize", Endless),
        ("level0_file_num_compaction_trigger", "l0Trigger", MostFiles),
        ("block_size", "blockSize", double.PositiveInfinity),
        ("block_restart_interval", "restartInterval", 65_536),
        ("max_auto_readahead_size", "maxReadAhead", 64 * Size.MiB),
        ("block_cache", "cacheSize", double.PositiveInfinity),
        ("block_cache_size", "cacheSize", double.PositiveInfinity),
        ("min_blob_size", "minBlobSize", Endless),
        ("blob_file_size", "blobFileSize", Endless),
    ];

    // In these settings, 0 means "no limit".
    private static readonly (string Option, string Setting)[] DebtLimits =
    [
        ("soft_pending_compaction_bytes_limit", "debtSlowdown"),
        ("hard_pending_compaction_bytes_limit", "debtStop"),
    ];

    // In these, 0 asks for the default.
    private static readonly (string Option, string Setting)[] SizesUnlessZero =
    [
        ("arena_block_size", "arenaBlockSize"),
        ("max_compaction_bytes", "maxCompactionSize"),
        ("delayed_write_rate", "slowWriteRate"),
    ];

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

    public void Translate(EngineOptions options)
    {
        foreach ((string option, string setting) in Synonyms)
        {
            options.Copy(option, setting);
        }

        foreach ((string option, string setting, double most) in Amounts)
        {
            options.CopyAmount(option, setting, most);
        }

        foreach ((string option, string setting) in DebtLimits)
        {
            double? limit = options.Bytes(option);
            options.Set(setting, limit > Endless ? 0 : limit, option);
        }

        foreach ((string option, string setting) in SizesUnlessZero)
        {
            options.Set(setting, options.Bytes(option) is > 0 and var size ? Math.Min(size, Endless) : null, option);
        }

        options.Set("blockSlack", options.Number("block_size_deviation") / 100, "block_size_deviation");
        options.Set("wal", !options.Flag("disableWAL"), "disableWAL");
        if (options.Flag("sync") is { } syncs)
        {
            options.Set("sync", syncs ? SyncPolicy.Commit : SyncPolicy.None, "sync");
        }

        TranslateCompaction(options);
        TranslateThreads(options);
        TranslateUniversal(options);
        TranslateStalls(options);
        TranslateFilters(options);
        TranslateCompression(options);
        options.NoteGaps(RocksDbGaps.All);
        options.NoteGaps([DirectWrites(options.Flag("use_direct_reads") ?? false)]);
    }

    private static CostlyOption DirectWrites(bool areReadsDirect) =>
        new(
            "use_direct_io_for_flush_and_compaction",
            value => CostlyOption.IsOn(value) != areReadsDirect,
            "flushes and compactions use the OS cache exactly when reads do",
            Spoiled.Reads
        );

    private static void TranslateCompaction(EngineOptions options)
    {
        const string Style = "compaction_style";
        (CompactionStyle Style, bool IsModelled)? chosen = options.Choice(
            Style,
            ("kCompactionStyleLevel", (CompactionStyle.Leveled, true)),
            ("kCompactionStyleUniversal", (CompactionStyle.Universal, true)),
            ("kCompactionStyleFIFO", (CompactionStyle.Leveled, false)),
            ("kCompactionStyleNone", (CompactionStyle.Leveled, false))
        );
        options.Set("compaction", chosen?.Style, Style);
        if (chosen is { IsModelled: false })
        {
            options.NoteGap(Style, "compaction is leveled, which merges files and never drops one", Spoiled.Tree);
        }

        options.Set("levels", options.Number("num_levels") is { } levels ? Math.Max(levels, 2) : null, "num_levels");
        options.Set(
            "filePriority",
            options.Choice(
                "compaction_pri",
                ("kMinOverlappingRatio", FilePriority.LeastOverlap),
                ("kByCompensatedSize", FilePriority.Largest),
                ("kOldestSmallestSeqFirst", FilePriority.Oldest),
                ("kOldestLargestSeqFirst", FilePriority.Coldest),
                ("kRoundRobin", FilePriority.RoundRobin)
            ),
            "compaction_pri"
        );
    }

    // A quarter of the jobs are flushes. But if either older option is set, which -1 is not, the jobs count for
    // nothing. This is GetBGJobLimits in RocksDB's db_impl_compaction_flush.cc.
    private static void TranslateThreads(EngineOptions options)
    {
        const string Jobs = "max_background_jobs";
        const string Compactions = "max_background_compactions";
        double? jobs = options.Number(Jobs);
        double compactions = options.Number(Compactions) ?? -1;
        double flushes = options.Number("max_background_flushes") ?? -1;
        if (compactions != -1 || flushes != -1)
        {
            options.Set("compactionThreads", Math.Clamp(compactions, 1, MostThreads), Compactions);
        }
        else if (jobs is { } all)
        {
            double flushing = Math.Max(1, Math.Floor(all / 4));
            options.Set("compactionThreads", Math.Clamp(all - flushing, 1, MostThreads), Jobs);
        }

        if (flushes != -1 && compactions == -1 && jobs > 2)
        {
            options.Notes.Add(
                $"Since max_background_flushes is set, RocksDB disregards {Jobs} and compacts with one thread. "
                    + $"Set {Compactions} too, or neither."
            );
        }
    }

    private static void TranslateUniversal(EngineOptions options)
    {
        const string Universal = "compaction_options_universal";
        if (options.Nested(Universal) is not { } universal)
        {
            return;
        }

        options.Set("sizeRatio", universal.Number("size_ratio") / 100, Universal);
        options.Set("maxSpaceAmp", 1 + (universal.Number("max_size_amplification_percent") / 100), Universal);
        if (universal.Number("min_merge_width") is { } width)
        {
            options.Set("minMergeWidth", Math.Max(width, 2), Universal);
        }

        options.Set("maxMergeWidth", universal.Number("max_merge_width"), Universal);

        // All three are read whatever the first says, since an option that is never read counts as ignored.
        bool isIncremental = universal.Flag("incremental") == true;
        bool movesFiles = universal.Flag("allow_trivial_move") == true;
        bool stopsAtSimilarSize = universal["stop_style"]?.Text == "kCompactionStopStyleSimilarSize";
        if (isIncremental || movesFiles || stopsAtSimilarSize)
        {
            options.Notes.Add(
                "Universal compaction is modelled without incremental merges, "
                    + "trivial moves or kCompactionStopStyleSimilarSize."
            );
        }

        options.IgnoreUnread(Universal, universal);
    }

    // RocksDB raises each of the three triggers to the one before it.
    private static void TranslateStalls(EngineOptions options)
    {
        const string Slowdown = "level0_slowdown_writes_trigger";
        const string Stop = "level0_stop_writes_trigger";
        // RocksDB's own defaults.
        const double UsualTrigger = 4;
        const double UsualSlowdown = 20;
        const double UsualStop = 36;

        double trigger = options.Number("level0_file_num_compaction_trigger") ?? UsualTrigger;
        double? slowdown = options.Number(Slowdown);
        double? stop = options.Number(Stop);
        if ((slowdown ?? UsualSlowdown) < trigger)
        {
            slowdown = trigger;
        }

        if ((stop ?? UsualStop) < (slowdown ?? UsualSlowdown))
        {
            stop = slowdown ?? UsualSlowdown;
        }

        options.Set("l0Slowdown", slowdown > int.MaxValue ? int.MaxValue : slowdown, Slowdown);
        options.Set("l0Stop", stop > int.MaxValue ? int.MaxValue : stop, Stop);
    }

    private static void TranslateFilters(EngineOptions options)
    {
        options.Set("bloomBitsPerKey", options.Read("filter_policy", BitsPerKey), "filter_policy");
        options.Set("bloomOnLastLevel", !options.Flag("optimize_filters_for_hits"), "optimize_filters_for_hits");
        bool? hasPrefixes = options.Read("prefix_extractor", name => name is not ("" or "nullptr"));
        options.Set("prefixFilters", hasPrefixes, "prefix_extractor");
        if (options.Flag(WholeKeys) is false)
        {
            TranslatePartialKeys(options, hasPrefixes ?? false);
        }

        if (options["filter_policy"]?.Text.Contains("ribbon", StringComparison.OrdinalIgnoreCase) is true)
        {
            options.NoteGap(
                "filter_policy",
                "a Bloom filter with the same false-positive rate stands in, though a ribbon filter is 30% smaller",
                "the filters' memory, and readsPerOp if they compete for the cache"
            );
        }

        if (
            options["filter_policy"]?.Text is { } policy
            && !policy.Contains(':', StringComparison.Ordinal)
            && policy is not ("" or "nullptr")
        )
        {
            options.Notes.Add("filter_policy does not say how many bits a key has, so 10 are assumed.");
        }
    }

    private static void TranslatePartialKeys(EngineOptions options, bool hasPrefixes)
    {
        if (hasPrefixes)
        {
            options.NoteGap(
                WholeKeys,
                "gets still use a filter of whole keys, though the real filters hold only prefixes",
                "readsPerOp, readAmp and the filters' memory"
            );
        }
        else
        {
            // With neither whole keys nor prefixes, a filter holds nothing.
            options.Set("bloomBitsPerKey", 0, WholeKeys);
        }
    }

    // Such as "bloomfilter:10:false". A ribbon filter's number is that of the Bloom filter with the same rate.
    private static double BitsPerKey(string policy)
    {
        if (policy is "" or "nullptr")
        {
            return 0;
        }

        bool isKnown =
            policy.Contains("bloom", StringComparison.OrdinalIgnoreCase)
            || policy.Contains("ribbon", StringComparison.OrdinalIgnoreCase);
        if (!isKnown)
        {
            throw new FormatException("Expected \"bloomfilter:10\" or \"nullptr\".");
        }

        return policy.Split(':') is [_, var bits, ..] ? Quantity.Read(bits, Unit.Number) : 10;
    }

    private static void TranslateCompression(EngineOptions options)
    {
        const string PerLevel = "compression_per_level";
        const string Bottommost = "bottommost_compression";
        options.Set("compression", options.Choice("compression", Codecs), "compression");
        options.Set("blobCompression", options.Choice("blob_compression_type", Codecs), "blob_compression_type");

        // The list wins over "compression". It is read as some plain levels, one codec, and perhaps another at the
        // bottom. Entries beyond the last level are never used.
        int depth = (int)Math.Clamp(options.Number("num_levels") ?? 7, 1, 100);
        bool hasBottommost = options[Bottommost] is { Text: not "kDisableCompressionOption" };
        if (options[PerLevel]?.Text != "" && options.Read(PerLevel, list => ByLevel(list, depth)) is { } levels)
        {
            options.Set("uncompressedLevels", levels.Plain, PerLevel);
            options.Set("compression", levels.Upper, PerLevel);
            options.Set("lastLevelCompression", levels.Last == levels.Upper ? null : levels.Last, PerLevel);
            if (!levels.IsOneCodec)
            {
                options.NoteGap(
                    PerLevel,
                    $"every compressed level has {Names.Dashed(levels.Upper)}, and the oldest run has "
                        + (hasBottommost ? Bottommost : $"{Names.Dashed(levels.Last)} however few the levels are")
                        + ", though RocksDB gives each level the codec at its own depth",
                    Spoiled.Cpu
                );
            }
        }

        options.Set("lastLevelCompression", hasBottommost ? options.Choice(Bottommost, Codecs) : null, Bottommost);
    }

    private static (int Plain, Codec Upper, Codec Last, bool IsOneCodec) ByLevel(string list, int depth)
    {
        Codec[] levels = [.. list.Split(':').Select(name => EngineOptions.Choose(name, Codecs)).Take(depth)];
        int plain = levels.TakeWhile(codec => codec == Codec.None).Count();
        Codec upper = levels.ElementAtOrDefault(plain);
        return (plain, upper, levels[^1], levels.Skip(plain).All(codec => codec == upper));
    }
}
