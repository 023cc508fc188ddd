using static IndexSim.Studies.Options.CostlyOption;

namespace IndexSim.Studies.Options;

/// <summary>The variables of MySQL and MariaDB that change cost, and that the model does not follow.</summary>
internal static class MySqlGaps
{
    private const string NoReplicas = "a commit waits for no other server";
    private const string NoEncryption = "nothing is encrypted";
    private const string WholeRows = "the binary log holds whole rows, uncompressed";
    private const string NoDelay = "a commit does not wait for others to join it";

    public static IReadOnlyList<CostlyOption> Server { get; } =
    [
        new("rpl_semi_sync_master_enabled", IsOn, NoReplicas, Spoiled.Speed),
        new("rpl_semi_sync_source_enabled", IsOn, NoReplicas, Spoiled.Speed),
        new("wsrep_on", IsOn, NoReplicas, Spoiled.Speed),
        new("query_cache_type", IsOn, "every query reaches the engine", Spoiled.Reads),
        new("general_log", IsOn, "statements are not logged", "bytesWrittenPerOp and throughput"),
    ];

    public static IReadOnlyList<CostlyOption> Binlog { get; } =
    [
        new("binlog_format", IsNot("ROW", "2"), WholeRows, Spoiled.Log),
        new("binlog_row_image", IsNot("FULL", "2"), WholeRows, Spoiled.Log),
        new("binlog_transaction_compression", IsOn, WholeRows, Spoiled.Log),
        new("log_bin_compress", IsOn, WholeRows, Spoiled.Log),
        new("binlog_group_commit_sync_delay", IsOn, NoDelay, Spoiled.Speed),
        new("binlog_commit_wait_count", IsOn, NoDelay, Spoiled.Speed),
        new("sync_binlog", IsAbove(1), "the binary log is synced at every commit or never, here never", Spoiled.Speed),
    ];

    public static IReadOnlyList<CostlyOption> InnoDb { get; } =
    [
        new(
            "innodb_flush_neighbors",
            IsAbove(1),
            "only the dirty pages that adjoin a page are written with it",
            Spoiled.Writes
        ),
        new("innodb_random_read_ahead", IsOn, "only scans read ahead", Spoiled.Reads),
        new("innodb_adaptive_hash_index", IsOn, "every search descends the tree", Spoiled.Cpu),
        new("innodb_thread_concurrency", IsOn, "any number of clients may be in the engine", Spoiled.Speed),
        new("innodb_data_file_write_through", IsOn, "a page's write does not wait to be durable", Spoiled.Speed),
        new("innodb_encrypt_tables", IsOn, NoEncryption, Spoiled.Cpu),
        new("innodb_encrypt_log", IsOn, NoEncryption, Spoiled.Cpu),
        new("innodb_redo_log_encrypt", IsOn, NoEncryption, Spoiled.Cpu),
        new("default_table_encryption", IsOn, NoEncryption, Spoiled.Cpu),
    ];
}
