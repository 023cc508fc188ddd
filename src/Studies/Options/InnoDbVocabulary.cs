using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>
/// InnoDB's server variables as in MariaDB 10.11, the MySQL names for the redo log's size, and the table options for
/// compression.
/// </summary>
internal sealed class InnoDbVocabulary : IVocabulary
{
    public bool IsForMySql => true;

    public void Translate(EngineOptions options)
    {
        options.Copy("innodb_page_size", "pageSize");
        BinlogVocabulary.Translate(options);
        TranslatePool(options);
        TranslateLog(options);
        TranslateFlushing(options);
        TranslateCompression(options);
        options.Copy("innodb_purge_batch_size", "purgeBatch");
        options.Copy("innodb_rollback_segments", "undoSegments");
        options.Set("secondaryLoadFill", options.Number("innodb_fill_factor") / 100, "innodb_fill_factor");
        options.Set("mergeThreshold", options.Number("merge_threshold") / 100, "merge_threshold");
    }

    private static void TranslatePool(EngineOptions options)
    {
        options.Copy("innodb_buffer_pool_size", "cacheSize");
        options.Set("oldPageShare", options.Number("innodb_old_blocks_pct") / 100, "innodb_old_blocks_pct");

        // With no delay, the access that reads a page in also makes it young.
        if (options.Number("innodb_old_blocks_time") is { } delay)
        {
            options.Set("cachePolicy", delay == 0 ? CachePolicy.Lru : CachePolicy.Midpoint, "innodb_old_blocks_time");
        }

        if (options.Number("innodb_read_ahead_threshold") is { } threshold)
        {
            options.Set(
                threshold == 0 ? "readAheadPages" : "readAheadThreshold",
                threshold,
                "innodb_read_ahead_threshold"
            );
        }

        double percent = options.Number("innodb_change_buffer_max_size") ?? 25;
        bool? buffers = options.Choice(
            "innodb_change_buffering",
            ("none", false),
            ("inserts", true),
            ("deletes", true),
            ("changes", true),
            ("purges", true),
            ("all", true)
        );
        options.Set("changeBufferShare", buffers is true ? percent / 100 : null, "innodb_change_buffer_max_size");
    }

    private static void TranslateLog(EngineOptions options)
    {
        double files = options.Number("innodb_log_files_in_group") ?? 1;
        options.Set("logSize", options.Number("innodb_log_file_size", Unit.Bytes) * files, "innodb_log_file_size");
        options.Copy("innodb_redo_log_capacity", "logSize");
        SyncPolicy? sync = options.Choice(
            "innodb_flush_log_at_trx_commit",
            ("0", SyncPolicy.Interval),
            ("1", SyncPolicy.Commit),
            ("2", SyncPolicy.Interval),
            ("3", SyncPolicy.Commit)
        );
        options.Set("sync", sync, "innodb_flush_log_at_trx_commit");
        if (options.Number("innodb_flush_log_at_timeout") is > 0 and var seconds)
        {
            options.Set("syncInterval", Duration.FromSeconds(seconds), "innodb_flush_log_at_timeout");
        }
    }

    private static void TranslateFlushing(EngineOptions options)
    {
        options.Set("doublewrite", options.Read("innodb_doublewrite", CopiesPages), "innodb_doublewrite");
        options.Copy("innodb_io_capacity", "cleanerIops");
        options.Set("maxDirtyShare", options.Number("innodb_max_dirty_pages_pct") / 100, "innodb_max_dirty_pages_pct");
        if (options.Number("innodb_max_dirty_pages_pct_lwm") is > 0 and var lowWater)
        {
            options.Set("maxDirtyShare", lowWater / 100, "innodb_max_dirty_pages_pct_lwm");
        }

        bool? isDirect = options.Choice(
            "innodb_flush_method",
            ("O_DIRECT", true),
            ("O_DIRECT_NO_FSYNC", true),
            ("ALL_O_DIRECT", true),
            ("O_DSYNC", true),
            ("unbuffered", true),
            ("async_unbuffered", true),
            ("fsync", false),
            ("littlesync", false),
            ("nosync", false),
            ("normal", false)
        );
        options.Set("directIo", isDirect, "innodb_flush_method");
        if (options.Number("innodb_flush_neighbors") > 0)
        {
            options.Notes.Add("The model writes no neighbours with a page, as if innodb_flush_neighbors were 0.");
        }

        if (options.Flag("innodb_adaptive_flushing") is true)
        {
            options.Notes.Add(
                "The model starts flushing only at the checkpoint age or the dirty limit, "
                    + "as if innodb_adaptive_flushing were OFF."
            );
        }
    }

    // MySQL's DETECT_ONLY writes only metadata to the doublewrite buffer.
    private static bool CopiesPages(string text) =>
        text.ToUpperInvariant() switch
        {
            "DETECT_AND_RECOVER" or "FAST" => true,
            "DETECT_ONLY" => false,
            _ => ValueReader.ReadFlag(text),
        };

    private static void TranslateCompression(EngineOptions options)
    {
        Codec codec = options.Choice(
            "innodb_compression_algorithm",
            ("none", Codec.None),
            ("zlib", Codec.Zlib),
            ("lz4", Codec.Lz4),
            ("lzo", Codec.Lz4),
            ("snappy", Codec.Snappy),
            ("lzma", Codec.Zlib),
            ("bzip2", Codec.Zlib)
        ) ?? Codec.Zlib;
        bool isDefault = options.Flag("innodb_compression_default") ?? false;
        options.Set("pageCompression", options.Flag("page_compressed") ?? isDefault ? codec : null, "page_compressed");
        if (options.Number("key_block_size") is > 0 and var kibibytes)
        {
            options.Set("pageCompression", Codec.Zlib, "key_block_size");
            options.Set("cachesCompressed", true, "key_block_size");
            options.Set("compressedPageUnit", kibibytes * Size.KiB, "key_block_size");
        }
    }
}
