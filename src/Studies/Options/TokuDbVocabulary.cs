using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>TokuDB's system variables, as in Percona Server.</summary>
internal sealed class TokuDbVocabulary : IVocabulary
{
    public bool IsForMySql => true;

    public void Translate(EngineOptions options)
    {
        BinlogVocabulary.Translate(options);
        options.Copy("tokudb_fanout", "fanout");
        options.CopyAmount("tokudb_block_size", "nodeSize");
        options.CopyAmount("tokudb_read_block_size", "basementSize");
        options.Copy("tokudb_directio", "directIo");
        options.Copy("unique_checks", "uniqueChecks");

        // Zero asks for the default.
        if (options.Bytes("tokudb_cache_size") is { } cache and not 0)
        {
            options.Set("cacheSize", (long)cache, "tokudb_cache_size");
        }

        if (options.Number("tokudb_checkpointing_period") is { } seconds)
        {
            // Both 0 and the largest value mean "never".
            Duration interval = Duration.FromSeconds(seconds >= int.MaxValue ? 0 : seconds);
            options.Set("checkpointInterval", interval, "tokudb_checkpointing_period");
        }

        double? flushes = options.Number("tokudb_cleaner_iterations");
        double? period = options.Number("tokudb_cleaner_period");
        if ((flushes ?? period) is not null)
        {
            options.Set(
                "cleanerRate",
                period == 0 ? 0 : (flushes ?? 5) / (period ?? 1),
                flushes is null ? "tokudb_cleaner_period" : "tokudb_cleaner_iterations"
            );
        }

        TranslateSync(options);
        TranslateRowFormat(options);
    }

    // A period overrides tokudb_commit_sync.
    private static void TranslateSync(EngineOptions options)
    {
        bool? syncsCommits = options.Flag("tokudb_commit_sync");
        if (options.Number("tokudb_fsync_log_period") is { } milliseconds and not 0)
        {
            options.Set("sync", SyncPolicy.Interval, "tokudb_fsync_log_period");
            options.Set("syncInterval", Duration.FromSeconds(milliseconds / 1000), "tokudb_fsync_log_period");
        }
        else if (syncsCommits is { } syncs)
        {
            options.Set("sync", syncs ? SyncPolicy.Commit : SyncPolicy.None, "tokudb_commit_sync");
        }
    }

    private static void TranslateRowFormat(EngineOptions options)
    {
        (Codec Codec, bool IsExact)? format = options.Enumeration(
            "tokudb_row_format",
            ("tokudb_uncompressed", (Codec.None, true)),
            ("tokudb_zlib", (Codec.Zlib, true)),
            ("tokudb_snappy", (Codec.Snappy, true)),
            ("tokudb_quicklz", (Codec.Snappy, false)),
            ("tokudb_lzma", (Codec.Zlib, false)),
            ("tokudb_fast", (Codec.Snappy, false)),
            ("tokudb_small", (Codec.Zlib, false)),
            ("tokudb_default", (Codec.Zlib, true))
        );
        options.Set("compression", format?.Codec, "tokudb_row_format");
        if (format is { IsExact: false })
        {
            options.Notes.Add(
                "tokudb_row_format is modelled in part: QuickLZ costs what Snappy does, and LZMA what zlib does."
            );
        }
    }
}
