using IndexSim.Core;
using IndexSim.Models.Lsm;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB's options for its writers and its background threads.</summary>
internal static class RocksDbThreads
{
    // The most that the settings take.
    private const double MostCompactions = 256;
    private const double MostHelpers = 64;
    private const double LargestRead = 128 * Size.MiB;

    public static void Translate(EngineOptions options)
    {
        TranslateJobs(options);
        TranslateSpeed(options);
        TranslateWriters(options);
    }

    // A quarter of the jobs are flushes. But if either older option is set, which -1 is not, the jobs count for
    // nothing. This is GetBGJobLimits in RocksDB's db_impl_compaction_flush.cc.
    private static void TranslateJobs(EngineOptions options)
    {
        const string Jobs = "max_background_jobs";
        const string Compactions = "max_background_compactions";
        const string Flushes = "max_background_flushes";
        double? jobs = options.Number(Jobs);
        double compactions = options.Number(Compactions) ?? -1;
        double flushes = options.Number(Flushes) ?? -1;
        if (compactions != -1 || flushes != -1)
        {
            options.Set("compactionThreads", Math.Clamp(compactions, 1, MostCompactions), Compactions);
            options.Set("flushThreads", flushes > 1 ? Math.Min(flushes, MostHelpers) : null, Flushes);
        }
        else if (jobs is { } all)
        {
            double flushing = Math.Max(1, Math.Floor(all / 4));
            options.Set("compactionThreads", Math.Clamp(all - flushing, 1, MostCompactions), Jobs);
            options.Set("flushThreads", flushing > 1 ? Math.Min(flushing, MostHelpers) : null, Jobs);
        }

        if (flushes != -1 && compactions == -1 && jobs > 2)
        {
            options.Notes.Add(
                $"Since max_background_flushes is set, RocksDB disregards {Jobs} and compacts with one thread. "
                    + $"Set {Compactions} too, or neither."
            );
        }
    }

    private static void TranslateSpeed(EngineOptions options)
    {
        const string Shared = "max_subcompactions";
        const string ReadAhead = "compaction_readahead_size";
        const string Limit = "rate_limiter_bytes_per_sec";
        if (options.Number(Shared) is > 1 and var threads)
        {
            options.Set("subcompactions", Math.Min(threads, MostHelpers), Shared);
        }

        if (options.Bytes(ReadAhead) is > 0 and var bytes)
        {
            options.Set("compactionReadSize", Math.Clamp(bytes, Size.Page, LargestRead), ReadAhead);
        }

        if (options.Bytes(Limit) is > 0 and < RocksDbVocabulary.Endless and var rate)
        {
            options.Set("backgroundWriteRate", rate, Limit);

            // SanitizeOptions slows writers to the limiter's rate, unless it is told another.
            if (options.Bytes("delayed_write_rate") is null or 0)
            {
                options.Set("slowWriteRate", Math.Max(rate, 16 * Size.KiB), Limit);
            }
        }
    }

    // Only a skiplist takes concurrent inserts.
    private static void TranslateWriters(EngineOptions options)
    {
        const string Factory = "memtable_factory";
        const string Concurrent = "allow_concurrent_memtable_write";
        if (options[Factory]?.Text.Contains("vector", StringComparison.OrdinalIgnoreCase) == true)
        {
            // Measured: an append has none of a skiplist's cache misses and allocations.
            options.Set("entryCpu", new Duration(100), Factory);
            options.Set("vectorMemtable", true, Factory);
            options.Set("memtableWriters", MemtableWriters.OneAtATime, Factory);
        }

        if (options.Flag(Concurrent) is false)
        {
            options.Set("memtableWriters", MemtableWriters.OneAtATime, Concurrent);
        }
    }
}
