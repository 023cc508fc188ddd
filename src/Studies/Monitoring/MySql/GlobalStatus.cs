using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.MySql;

/// <summary>Reads snapshots of SHOW GLOBAL STATUS, each as a listing of one row, and puts them in order.</summary>
internal static class GlobalStatus
{
    public const string Uptime = "Uptime";
    public const string Misses = "Innodb_buffer_pool_reads";
    public const string Frames = "Innodb_buffer_pool_pages_total";

    // The place in the redo log, under the names of MariaDB and of MySQL. Unlike the counters, it outlives a restart.
    private static readonly string[] LogPlaces = ["Innodb_lsn_current", "Innodb_redo_log_current_lsn"];

    private static readonly string[] Essential = [Uptime, Misses, "Innodb_pages_written", "Handler_read_key"];

    private static readonly string[] Prefixes = ["Innodb_", "Handler_", "Com_", "Binlog_bytes"];

    public static bool IsIn(SourceFile file) => Counters(file).Any(line => Is(line, Misses) || Is(line, Uptime));

    /// <summary>A file may hold several snapshots, and a counter that comes again starts the next.</summary>
    public static IEnumerable<Listing> In(SourceFile file)
    {
        List<Row> snapshots = [];
        foreach (ConfigLine line in IsIn(file) ? Counters(file) : [])
        {
            if (snapshots.Count == 0 || snapshots[^1].Has(line.Name))
            {
                snapshots.Add(new Row(line.Origin));
            }

            snapshots[^1].Add(line.Name, line.Value().Text);
        }

        return snapshots.Select(row => new Listing(row.Origin, [row]));
    }

    public static string? LogPlaceIn(Listing snapshot) => Array.Find(LogPlaces, name => snapshot.Has(name));

    /// <exception cref="InputException">The snapshots are not of one run of one server.</exception>
    public static Window Between(IEnumerable<Listing> snapshots, ImportReport report)
    {
        Listing[] ordered = [.. snapshots.OrderBy(snapshot => snapshot.Sum(Uptime))];
        Array.ForEach(ordered, RequireWhole);
        (Listing first, Listing last) = (ordered[0], ordered[^1]);
        double uptime = last.Sum(Uptime);
        if (ordered.Length == 1)
        {
            return new Window(null, last, Math.Max(1, uptime));
        }

        foreach ((Listing earlier, Listing later) in ordered.Zip(ordered.Skip(1)))
        {
            RequireOneRun(earlier, later);
        }

        if (first.Sum(Uptime) == uptime)
        {
            throw new InputException(
                last.Origin,
                $"This snapshot has the same uptime as {first.Origin}. Take the second some minutes after the first."
            );
        }

        if (string.CompareOrdinal(first.Origin.Source, last.Origin.Source) > 0 && LogPlaceIn(last) is null)
        {
            report.Notes.Add(
                $"{first.Origin.Source} has the shorter uptime, so it is taken to be the earlier snapshot. "
                    + "If it is the later one, the server restarted, and the figures are wrong."
            );
        }

        return new Window(first, last, uptime - first.Sum(Uptime));
    }

    private static bool Is(ConfigLine line, string name) => line.Name.Equals(name, StringComparison.OrdinalIgnoreCase);

    // A variable's name starts with a small letter, and a counter's with a capital.
    private static IEnumerable<ConfigLine> Counters(SourceFile file) =>
        from line in ShowVariables.Pairs(file)
        where char.IsUpper(line.Name[0])
        where
            Is(line, Uptime) || Prefixes.Any(prefix => line.Name.StartsWith(prefix, StringComparison.OrdinalIgnoreCase))
        select line;

    private static void RequireWhole(Listing snapshot)
    {
        if (Array.Find(Essential, name => !snapshot.Has(name)) is { } missing)
        {
            throw new InputException(
                snapshot.Origin,
                $"This snapshot has no {missing}, so it is filtered or cut short. Save all of SHOW GLOBAL STATUS."
            );
        }
    }

    private static void RequireOneRun(Listing earlier, Listing later)
    {
        // MariaDB's count of frames moves by a few.
        const double MostDrift = 0.02;
        bool hasOtherPool = Math.Abs(earlier.Sum(Frames) - later.Sum(Frames)) > MostDrift * later.Sum(Frames);
        if (hasOtherPool || LogPlaceIn(earlier) != LogPlaceIn(later))
        {
            throw ServerCapture.TwoServers(
                later.Origin,
                $"its buffer pool or its version is not that of {earlier.Origin}"
            );
        }

        if (LogPlaceIn(later) is { } place && later.Sum(place) < earlier.Sum(place))
        {
            throw Window.Restart(earlier.Origin, "this snapshot is further on in the redo log, but has less uptime");
        }

        if (Array.Find(Essential, name => later.Sum(name) < earlier.Sum(name)) is { } fallen)
        {
            throw Window.Restart(later.Origin, $"this snapshot has more uptime, but a lower {fallen}");
        }
    }
}
