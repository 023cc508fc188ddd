using static IndexSim.Studies.Options.CostlyOption;

namespace IndexSim.Studies.Options;

/// <summary>The options of RocksDB and MyRocks that change cost, and that the model does not follow.</summary>
internal static class RocksDbGaps
{
    private const string Unlimited = "its rate is not known unless rate_limiter_bytes_per_sec gives it";
    private const string NoFilter = "compactions drop only old versions and deleted rows";
    private const string WholeIndex = "each file has one index and one filter, which are read whole";
    private const string NoAging = "no file is compacted on account of its age";
    private const string OneQueue = "each group of writers finishes with the memtable before the next is logged";

    // RocksDB's default ttl, which is far longer than any simulated run.
    private const double ThirtyDays = 30 * 86_400;

    /// <summary>Only FIFO compaction follows it.</summary>
    public static CostlyOption Ttl { get; } = new("ttl", IsSoon, NoAging, Spoiled.Writes);

    public static IReadOnlyList<CostlyOption> OfUniversal { get; } =
    [
        new("incremental", IsOn, "a merge takes whole runs", Spoiled.Tree),
        new(
            "stop_style",
            IsNot("kCompactionStopStyleTotalSize", "1"),
            "a run is compared with all the newer ones together",
            Spoiled.Tree
        ),
        new("compression_size_percent", percent => Number(percent) >= 0, "every run is compressed", Spoiled.Tree),
        new("max_read_amp", runs => Number(runs) >= 0, "the runs are held to the L0 trigger", Spoiled.Tree),
    ];

    public static IReadOnlyList<CostlyOption> OfFifo { get; } =
    [
        new("max_data_files_size", IsOn, "blob files do not count towards the limit", Spoiled.Tree),
        new("use_kv_ratio_compaction", IsOn, "small files are merged once", Spoiled.Tree),
    ];

    public static IReadOnlyList<CostlyOption> All { get; } =
    [
        new("rate_limiter", IsOn, Unlimited, Spoiled.Stalls),
        new("sst_mgr_rate_bytes_per_sec", IsOn, "files are deleted at once", "spaceAmp and the latencies"),
        new("compaction_filter", IsUsersFilter, NoFilter, Spoiled.Tree),
        new("compaction_filter_factory", IsUsersFilter, NoFilter, Spoiled.Tree),
        new("periodic_compaction_seconds", IsSoon, NoAging, Spoiled.Writes),
        new(
            "max_bytes_for_level_multiplier_additional",
            list => list.Split(':', ',').Any(IsAbove(1)),
            "all levels have the same fanout",
            Spoiled.Tree
        ),
        new("min_write_buffer_number_to_merge", IsAbove(1), "each memtable is flushed alone", Spoiled.Writes),
        new("db_write_buffer_size", IsOn, "the memtables have no limit in common", Spoiled.Writes),
        new("atomic_flush", IsOn, "each column family is flushed on its own", Spoiled.Writes),
        new("experimental_mempurge_threshold", IsOn, "every full memtable is flushed", Spoiled.Writes),
        new("inplace_update_support", IsOn, "every update adds an entry to the memtable", Spoiled.Writes),
        new(
            "memtable_factory",
            name => Lacks("skip")(name) && Lacks("vector")(name),
            "the memtable is a skiplist",
            Spoiled.Cpu
        ),
        new("memtable_prefix_bloom_size_ratio", IsOn, "memtables have no filter", Spoiled.Cpu),
        new("wal_compression", IsOn, "the log is not compressed", Spoiled.Log),
        new("enable_pipelined_write", IsOn, OneQueue, Spoiled.Speed),
        new("unordered_write", IsOn, OneQueue, Spoiled.Speed),
        new("table_factory", Lacks("BlockBased"), "files are block-based tables", Spoiled.Tree),
        new("no_block_cache", IsOn, "blocks are still cached", Spoiled.Reads),
        new("row_cache", IsOn, "only blocks are cached", Spoiled.Reads),
        new("blob_cache", IsOn, "blobs have no cache of their own", Spoiled.Reads),
        new("prepopulate_block_cache", IsNot("0", "kDisable"), "a flush caches no blocks", Spoiled.Reads),
        new("allow_mmap_reads", IsOn, "files are read with system calls", Spoiled.Cpu),
        new("partition_filters", IsOn, WholeIndex, Spoiled.Reads),
        new("index_type", IsNot("0", "kBinarySearch"), WholeIndex, Spoiled.Reads),
        new("blob_file_starting_level", IsOn, "values move to blob files when they are flushed", Spoiled.Writes),
        new(
            "blob_garbage_collection_force_threshold",
            share => Number(share) < 1,
            "no compaction is forced for the sake of blob GC",
            Spoiled.Tree
        ),
        new("blind_delete_primary_key", IsOn, "a delete reads its row first", Spoiled.Reads),
    ];

    private static bool IsSoon(string seconds) => Number(seconds) is > 0 and < ThirtyDays;

    // MyRocks always installs a filter of its own, which removes dropped tables.
    private static bool IsUsersFilter(string name) => IsOn(name) && !name.StartsWith("Rdb_", StringComparison.Ordinal);

    private static Func<string, bool> Lacks(string word) =>
        value => !value.Contains(word, StringComparison.OrdinalIgnoreCase);
}
