using IndexSim.Studies.Importing;

namespace IndexSim.Studies.Monitoring.Rocks;

/// <summary>Reads what the dumps of statistics in a RocksDB LOG say of its work.</summary>
internal static class RocksDbCapture
{
    /// <summary>Null if the LOG gives only options, for a reason that the report then has.</summary>
    public static Observation? Observe(SourceFile file, long? cache, ImportReport report)
    {
        var log = new DumpReader(file);
        DumpWindow? window = log.Dumps.Count > 0 ? new DumpWindow(log.Dumps, cache, report) : null;
        Families? families = window is null ? null : new Families(window, log.Files);
        List<ObservedTable> tables = families?.Tables() ?? [];
        if (
            window is null
            || families is null
            || tables.Sum(table => table.Traffic.Operations) < ServerCapture.LeastRate
        )
        {
            report.Notes.Add(
                $"{file.Path}: Its statistics show a database that is idle or has no files, so only options are read."
            );
            return null;
        }

        Explain(window, families, log, report);
        double logBytes = window.HasTickers ? window.Rate("wal.bytes") : window.Rate(counts => counts.LogBytes);
        double fileBytes = window.HasTickers
            ? window.Rate("flush.write.bytes", "compact.write.bytes")
            : tables.Sum(table => window.Rate(table.Name, stats => stats.BytesWritten));
        return new Observation(tables, window.Seconds)
        {
            Misses = families.Misses,
            IsCacheFilling = window.IsCacheFilling,
            BytesWritten = logBytes + fileBytes,
            LogBytes = logBytes,
            Commits = families.Batches,
        };
    }

    private static void Explain(DumpWindow window, Families families, DumpReader log, ImportReport report)
    {
        // Assumed to be too few to matter.
        const double MostAbsentShare = 0.05;
        Origin origin = window.Last.Origin;
        report.Notes.Add(
            $"{origin}: RocksDB does not count calls by column family, so their shares are estimated. "
                + "Every write is taken to overwrite a row."
        );
        if (window.IsSinceStart)
        {
            report.Notes.Add(ServerCapture.OneSnapshot(origin, "the database's uptime", window.Seconds));
        }

        if (families.GetsFound < (1 - MostAbsentShare) * families.Gets)
        {
            report.Notes.Add(
                $"{origin}: {1 - (families.GetsFound / families.Gets):0%} of the gets found nothing, and are left out."
            );
        }

        if (!window.HasTickers)
        {
            report.Needed.Add(
                "the reads and misses, without which the twin only writes: "
                    + "set Options.statistics = CreateDBStatistics()."
            );
        }

        if (log.Files.Count == 0)
        {
            report.Needed.Add(
                "the sizes of keys and values, which are guessed: a LOG at info_log_level INFO, with its "
                    + "table_file_creation events."
            );
        }
    }
}
