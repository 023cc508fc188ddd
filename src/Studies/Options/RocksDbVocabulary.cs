using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB 8.5's options, as its OPTIONS file spells them.</summary>
internal sealed class RocksDbVocabulary : IVocabulary
{
    /// <summary>A size that no database reaches, and that a fanout can still multiply without overflowing.</summary>
    public const double Endless = 1L << 50;

    // The most that the setting l0Trigger takes.
    private const double MostFiles = 1_000_000;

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
        ("max_total_wal_size", "maxLogSize"),
    ];

    public IOptionsFile File => new RocksDbFile();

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

        RocksDbCompaction.Translate(options);
        RocksDbThreads.Translate(options);
        TranslateStalls(options);
        RocksDbFilters.Translate(options);
        RocksDbCompression.Translate(options);
        RocksDbVersions.Translate(options);

        // Each family is translated apart, with all of its options.
        _ = options[FamilyOptions.Key];
        options.NoteGaps(RocksDbGaps.All);
        options.NoteGaps([DirectWrites(options.Flag("use_direct_reads") ?? false)]);
    }

    public IEnumerable<(string Name, Node Options)> Families(Node options) => FamilyOptions.Of(options);

    private static CostlyOption DirectWrites(bool areReadsDirect) =>
        new(
            "use_direct_io_for_flush_and_compaction",
            value => CostlyOption.IsOn(value) != areReadsDirect,
            "flushes and compactions use the OS cache exactly when reads do",
            Spoiled.Reads
        );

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
}
