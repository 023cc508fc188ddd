using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Models.Pages;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>
/// InnoDB's server variables as in MariaDB 10.11, those that only MySQL or a later MariaDB has, and the table options
/// for compression.
/// </summary>
internal class InnoDbVocabulary : IVocabulary
{
    public const string DedicatedServer = "innodb_dedicated_server";

    // Assumed: MySQL 8.4 gives a dedicated server half a GiB of log for each core, and this is for eight.
    private const long DedicatedLogSize = 4L * Size.GiB;

    public bool IsForMySql => true;

    public IOptionsFile File => new MySqlFile();

    /// <summary>Whether the server is MySQL, where some variables have other defaults or meanings.</summary>
    protected virtual bool IsMySql => false;

    public void Translate(EngineOptions options)
    {
        options.CopyAmount("innodb_page_size", "pageSize");
        BinlogVocabulary.Translate(options, isOnByDefault: IsMySql);
        TranslateDedicatedServer(options);
        TranslatePool(options);
        TranslateLog(options);
        TranslateFlushing(options);
        TranslateFileAccess(options);
        TranslateCompression(options);
        TranslateCompressedRows(options);
        options.Copy("innodb_purge_threads", "purgeThreads");
        options.Copy("innodb_rollback_segments", "undoSegments");
        options.Set("mergeThreshold", options.Number("merge_threshold") / 100, "merge_threshold");

        // Only an index that is built after the load has a fill factor. The default is no sign that one was.
        if (options.Number("innodb_fill_factor") is { } fill and not 100)
        {
            options.Set("secondaryLoadFill", fill / 100, "innodb_fill_factor");
        }

        options.NoteGaps(MySqlGaps.InnoDb);
    }

    // This comes first, since a variable that is set wins over what MySQL would choose.
    private static void TranslateDedicatedServer(EngineOptions options)
    {
        if (options.Flag(DedicatedServer) is not true)
        {
            return;
        }

        options.Set("cacheShare", 0.75, DedicatedServer);
        options.Set("directIo", true, DedicatedServer);
        if ((options["innodb_redo_log_capacity"] ?? options["innodb_log_file_size"]) is null)
        {
            options.Set("logSize", DedicatedLogSize, DedicatedServer);
            options.Notes.Add(
                $"With {DedicatedServer}, MySQL sizes the redo log from the machine. 4 GiB is assumed, and "
                    + "writeAmp depends on it. Set logSize to the server's innodb_redo_log_capacity."
            );
        }
    }

    private void TranslatePool(EngineOptions options)
    {
        options.CopyAmount("innodb_buffer_pool_size", "cacheSize");
        options.Set("oldPageShare", options.Number("innodb_old_blocks_pct") / 100, "innodb_old_blocks_pct");

        // The page cleaner frees this many frames whenever fewer than half as many are free.
        const double MeanShareFree = 0.75;
        if (!IsMySql && options.Number("innodb_lru_scan_depth") is { } depth)
        {
            options.Set("reservedFrames", Math.Round(MeanShareFree * depth), "innodb_lru_scan_depth");

            // The preset's small batch goes with its small depth. A server's own is twice innodb_io_capacity, or this.
            const double UsualBatch = 2000;
            double batch = Math.Clamp(2 * options.Number("innodb_io_capacity") ?? 0, UsualBatch, 1e6);
            options.Set(
                "evictionBatch",
                options["innodb_io_capacity_max"] is null ? batch : null,
                "innodb_lru_scan_depth"
            );
        }

        // With no delay, the access that reads a page in also makes it young.
        if (options.Number("innodb_old_blocks_time") is { } delay)
        {
            options.Set("cachePolicy", delay == 0 ? CachePolicy.Lru : CachePolicy.Midpoint, "innodb_old_blocks_time");
            options.Set("oldPageTime", delay == 0 ? null : Duration.FromMilliseconds(delay), "innodb_old_blocks_time");
        }

        if (options.Number("innodb_read_ahead_threshold") is { } threshold)
        {
            options.Set(
                threshold == 0 ? "readAheadPages" : "readAheadThreshold",
                threshold,
                "innodb_read_ahead_threshold"
            );
        }

        double? percent = options.Number("innodb_change_buffer_max_size");
        bool? buffers = options.Enumeration(
            "innodb_change_buffering",
            ("none", false),
            ("inserts", true),
            ("deletes", true),
            ("changes", true),
            ("purges", true),
            ("all", true)
        );
        if (buffers is not null || (IsMySql && percent is not null))
        {
            double share = buffers is false ? 0 : (percent ?? 25) / 100;
            options.Set("changeBufferShare", share, "innodb_change_buffer_max_size");
        }
    }

    private void TranslateLog(EngineOptions options)
    {
        // MySQL has two files of 48 MiB unless told otherwise. MariaDB has one, whose size is the preset's.
        double? files = options.Number("innodb_log_files_in_group");
        double? fileSize = options.Bytes("innodb_log_file_size")
            ?? (IsMySql && files is not null ? 48 * Size.MiB : null);
        options.Set("logSize", fileSize * (files ?? (IsMySql ? 2 : 1)), "innodb_log_file_size");
        options.CopyAmount("innodb_redo_log_capacity", "logSize");
        if (!IsMySql && fileSize * (files ?? 1) is > 0 and var logSize)
        {
            options.Set("checkpointAge", CheckpointAge(logSize, PageSize(options)), "innodb_log_file_size");
        }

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

    // MariaDB's limit keeps back a tenth of the log, 48 pages, and a tenth again. Flushing starts at 7/8 of that limit,
    // and a busy server swings between the two.
    private static double CheckpointAge(double logSize, double pageSize)
    {
        const double LeastAge = 0.1;
        double limit = 0.9 * ((0.9 * logSize) - (48 * pageSize));
        return Math.Round(Math.Max(LeastAge, 15.0 / 16 * limit / logSize), 3);
    }

    private static double PageSize(EngineOptions options) => options.Bytes("innodb_page_size") ?? 16 * Size.KiB;

    // The mark is a percentage of the log's capacity, which is nine tenths of its size.
    private static void TranslateAdaptiveFlushing(EngineOptions options)
    {
        const string Switch = "innodb_adaptive_flushing";
        const string Mark = "innodb_adaptive_flushing_lwm";
        options.Set("earlyFlushAge", 0.9 * options.Number(Mark) / 100, Mark);
        options.Set("earlyFlushAge", options.Flag(Switch) is false ? 1 : null, Switch);
    }

    private void TranslateFlushing(EngineOptions options)
    {
        const string Limit = "innodb_max_dirty_pages_pct";
        const string LowWater = "innodb_max_dirty_pages_pct_lwm";
        options.Set("doublewrite", options.Read("innodb_doublewrite", CopiesPages), "innodb_doublewrite");
        options.CopyAmount("innodb_io_capacity", "cleanerIops", most: int.MaxValue);
        TranslateAdaptiveFlushing(options);
        if (options.Number("innodb_flush_neighbors") is { } neighbours)
        {
            NeighbourFlushing on = IsMySql ? NeighbourFlushing.Always : NeighbourFlushing.OnRotational;
            options.Set("flushNeighbours", neighbours == 0 ? NeighbourFlushing.Never : on, "innodb_flush_neighbors");
        }

        if (!IsMySql)
        {
            options.CopyAmount("innodb_io_capacity_max", "evictionBatch", most: 1e6);
        }

        // Flushing starts at the low-water mark if there is one, and the server lowers that mark to the limit.
        double? limit = options.Number(Limit);
        double? lowWater = options.Number(LowWater);
        if ((limit ?? lowWater) is not null)
        {
            double mark = lowWater ?? (IsMySql ? 10 : 0);
            double percent = mark > 0 ? Math.Min(mark, limit ?? mark) : limit ?? 90;
            options.Set("maxDirtyShare", percent / 100, percent == lowWater ? LowWater : Limit);
        }
    }

    private void TranslateFileAccess(EngineOptions options)
    {
        const string Method = "innodb_flush_method";
        const string Buffering = "innodb_data_file_buffering";

        // In MySQL, O_DSYNC concerns only the log. The names after the first six are of Windows or of older servers.
        bool? isDirect = options.Enumeration(
            Method,
            ("fsync", false),
            ("O_DSYNC", !IsMySql),
            ("littlesync", false),
            ("nosync", false),
            ("O_DIRECT", true),
            ("O_DIRECT_NO_FSYNC", true),
            ("ALL_O_DIRECT", true),
            ("unbuffered", true),
            ("async_unbuffered", true),
            ("normal", false),
            ("fdatasync", false),
            ("O_SYNC", false)
        );
        options.Set("directIo", isDirect, Method);

        // MariaDB 11 has this in place of the method.
        options.Set("directIo", !options.Flag(Buffering), Buffering);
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
        Codec codec = options.Enumeration(
            "innodb_compression_algorithm",
            ("none", Codec.None),
            ("zlib", Codec.Zlib),
            ("lz4", Codec.Lz4),
            ("lzo", Codec.Lz4),
            ("lzma", Codec.Zlib),
            ("bzip2", Codec.Zlib),
            ("snappy", Codec.Snappy)
        ) ?? Codec.Zlib;
        bool isDefault = options.Flag("innodb_compression_default") ?? false;
        options.Set("pageCompression", options.Flag("page_compressed") ?? isDefault ? codec : null, "page_compressed");
    }

    private static void TranslateCompressedRows(EngineOptions options)
    {
        const string Failures = "innodb_compression_failure_threshold_pct";
        const string Padding = "innodb_compression_pad_pct_max";
        bool isCompressed = options.Read("row_format", format => Spelling.Same(format, "compressed")) ?? false;
        double halfPage = PageSize(options) / 2;
        double? stated = options.Number("key_block_size") is > 0 and var kibibytes ? kibibytes * Size.KiB : null;
        if (stated is not null || isCompressed)
        {
            string cause = stated is null ? "row_format" : "key_block_size";
            options.Set("pageCompression", Codec.Zlib, cause);
            options.Set("cachesCompressed", true, cause);
            options.Set("compressedPageUnit", stated ?? halfPage, cause);
            options.Set("compressionFailureShare", options.Number(Failures) / 100, Failures);
            options.Set("compressionPadShare", options.Number(Padding) / 100, Padding);
        }
    }
}
