using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB 8.5's options, as its OPTIONS file spells them.</summary>
internal sealed class RocksDbVocabulary : IVocabulary
{
    private static readonly (string Option, string Setting)[] Synonyms =
    [
        ("write_buffer_size", "memtableSize"),
        ("max_write_buffer_number", "memtables"),
        ("target_file_size_base", "fileSize"),
        ("max_bytes_for_level_base", "baseLevelSize"),
        ("max_bytes_for_level_multiplier", "fanout"),
        ("level_compaction_dynamic_level_bytes", "dynamicLevels"),
        ("level_compaction_dynamic_file_size", "alignFiles"),
        ("level0_file_num_compaction_trigger", "l0Trigger"),
        ("soft_pending_compaction_bytes_limit", "debtSlowdown"),
        ("hard_pending_compaction_bytes_limit", "debtStop"),
        ("block_size", "blockSize"),
        ("block_restart_interval", "restartInterval"),
        ("max_auto_readahead_size", "maxReadAhead"),
        ("cache_index_and_filter_blocks", "cacheMetadata"),
        ("pin_l0_filter_and_index_blocks_in_cache", "pinL0Metadata"),
        ("block_cache", "cacheSize"),
        ("block_cache_size", "cacheSize"),
        ("use_direct_reads", "directIo"),
        ("enable_blob_files", "blobFiles"),
        ("min_blob_size", "minBlobSize"),
        ("blob_file_size", "blobFileSize"),
        ("enable_blob_garbage_collection", "blobGc"),
        ("blob_garbage_collection_age_cutoff", "blobGcAge"),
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

        foreach ((string option, string setting) in SizesUnlessZero)
        {
            options.Set(setting, options.Number(option, Unit.Bytes) is > 0 and var size ? size : null, option);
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
        options.NoteUnless("min_write_buffer_number_to_merge", 1, "each memtable is flushed alone");
        options.NoteUnless("target_file_size_multiplier", 1, "files are the same size in every level");
        options.NoteUnless(
            "blob_garbage_collection_force_threshold",
            1,
            "no compaction is forced for the sake of blob GC"
        );
    }

    private static void TranslateCompaction(EngineOptions options)
    {
        options.Set(
            "compaction",
            options.Choice(
                "compaction_style",
                ("kCompactionStyleLevel", CompactionStyle.Leveled),
                ("kCompactionStyleUniversal", CompactionStyle.Universal)
            ),
            "compaction_style"
        );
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

    // A quarter of the jobs are flushes, unless the older options say otherwise; -1 leaves those unset.
    private static void TranslateThreads(EngineOptions options)
    {
        if (options.Number("max_background_jobs") is { } jobs)
        {
            double flushes = Math.Max(1, Math.Floor(jobs / 4));
            options.Set("compactionThreads", Math.Max(1, jobs - flushes), "max_background_jobs");
        }

        if (options.Number("max_background_compactions") is > 0 and var threads)
        {
            options.Set("compactionThreads", threads, "max_background_compactions");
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

        options.Set("l0Slowdown", slowdown, Slowdown);
        options.Set("l0Stop", stop, Stop);
    }

    private static void TranslateFilters(EngineOptions options)
    {
        options.Set("bloomBitsPerKey", options.Read("filter_policy", BitsPerKey), "filter_policy");
        options.Set("bloomOnLastLevel", !options.Flag("optimize_filters_for_hits"), "optimize_filters_for_hits");
        options.Set(
            "prefixFilters",
            options.Read("prefix_extractor", name => name is not ("" or "nullptr")),
            "prefix_extractor"
        );
        if (
            options["filter_policy"]?.Text is { } policy
            && !policy.Contains(':', StringComparison.Ordinal)
            && policy is not ("" or "nullptr")
        )
        {
            options.Notes.Add("filter_policy does not say how many bits a key has, so 10 are assumed.");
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
        // bottom.
        if (options[PerLevel]?.Text != "" && options.Read(PerLevel, ByLevel) is (int plain, Codec upper, Codec last))
        {
            options.Set("uncompressedLevels", plain, PerLevel);
            options.Set("compression", upper, PerLevel);
            options.Set("lastLevelCompression", last == upper ? null : last, PerLevel);
        }

        options.Set(
            "lastLevelCompression",
            options[Bottommost]?.Text == "kDisableCompressionOption" ? null : options.Choice(Bottommost, Codecs),
            Bottommost
        );
    }

    private static (int Plain, Codec Upper, Codec Last) ByLevel(string list)
    {
        Codec[] levels = [.. list.Split(':').Select(name => EngineOptions.Choose(name, Codecs))];
        return (
            levels.TakeWhile(codec => codec == Codec.None).Count(),
            levels.FirstOrDefault(codec => codec != Codec.None),
            levels[^1]
        );
    }
}
