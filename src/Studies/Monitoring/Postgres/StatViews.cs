using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.Postgres;

/// <summary>One of PostgreSQL's views of counters.</summary>
/// <param name="Name">Its name.</param>
/// <param name="Counter">A column that rises with any work.</param>
/// <param name="Sign">A column that, with that one, tells it from the other views.</param>
internal sealed record StatView(string Name, string Counter, string Sign)
{
    public static StatView Database { get; } = new("pg_stat_database", "xact_commit", "blks_read");

    public static StatView Writer { get; } = new("pg_stat_bgwriter", "buffers_alloc", "buffers_clean");

    public static StatView Checkpointer { get; } = new("pg_stat_checkpointer", "buffers_written", "num_timed");

    public static StatView Io { get; } = new("pg_stat_io", "reads", "backend_type");

    public static StatView Wal { get; } = new("pg_stat_wal", "wal_bytes", "wal_records");

    public static StatView Tables { get; } = new("pg_stat_user_tables", "idx_scan", "n_tup_ins");

    public static StatView Indexes { get; } = new("pg_stat_user_indexes", "idx_scan", "idx_tup_read");

    public static StatView TableIo { get; } = new("pg_statio_user_tables", "heap_blks_hit", "heap_blks_read");

    public static StatView IndexIo { get; } = new("pg_statio_user_indexes", "idx_blks_hit", "indexrelname");

    public static StatView[] All { get; } =
    [Database, Writer, Checkpointer, Io, Wal, Tables, Indexes, TableIo, IndexIo];

    public bool Is(Listing listing) => listing.Has(Counter, Sign);
}

/// <summary>Pairs the snapshots of each view, and finds the time between them.</summary>
internal sealed class StatViews
{
    private const string Started = "pg_postmaster_start_time";
    private const string Reset = "stats_reset";

    private static readonly string[] Clocks = ["now", "clock_timestamp", "current_timestamp", "statement_timestamp"];

    private readonly Listing[] _listings;
    private readonly double[] _times;

    public StatViews(IEnumerable<SourceFile> files)
    {
        _listings = [.. files.SelectMany(file => file.Listings)];
        _times = [.. _listings.Select(TimeOf).OfType<double>().Order()];
    }

    /// <summary>How long the server had run at the last snapshot, if a listing says when it started.</summary>
    public double? Uptime => _times.LastOrDefault() - Latest(_listings, Started);

    /// <summary>Null if no file has the view.</summary>
    /// <exception cref="InputException">Its snapshots are not of one run of one server, or have no times.</exception>
    public Window? Of(StatView view)
    {
        Listing[] ordered = [.. _listings.Where(view.Is).OrderBy(TimeOf).ThenBy(listing => listing.Sum(view.Counter))];
        if (ordered.Length == 0)
        {
            return null;
        }

        (Listing first, Listing last) = (ordered[0], ordered[^1]);
        if (_times.Length == 0)
        {
            throw new InputException(
                last.Origin,
                $"No snapshot says when it was taken. Add the time to each, as in SELECT now(), * FROM {view.Name}."
            );
        }

        if (ordered.Length == 1)
        {
            return new Window(null, last, SinceReset(last));
        }

        foreach ((Listing earlier, Listing later) in ordered.Zip(ordered.Skip(1)))
        {
            RequireOneRun(earlier, later);
        }

        double seconds = (TimeOf(last) - TimeOf(first)) ?? (_times[^1] - _times[0]);
        return seconds >= 1
            ? new Window(first, last, seconds)
            : throw new InputException(
                last.Origin,
                $"This snapshot has the same time as {first.Origin}. Take the second some minutes after the first."
            );
    }

    private static double? TimeOf(Listing listing) => Clocks.Select(listing.Rows[0].Time).Max();

    private static double? Latest(IEnumerable<Listing> listings, string column) =>
        listings.SelectMany(listing => listing.Rows).Max(row => row.Time(column));

    private static void RequireOneRun(Listing earlier, Listing later)
    {
        // A table or a database keeps its number for life, and tables come and go a few at a time.
        string id = later.Has("relid") ? "relid" : "datid";
        string name = later.Has("relid") ? "relname" : "datname";
        HashSet<(string?, string?)> known = [.. earlier.Rows.Select(row => (row[id], row[name]))];
        if (
            !later.Rows.Any(row => known.Contains((row[id], row[name])))
            || earlier.Rows[0].Count != later.Rows[0].Count
        )
        {
            throw ServerCapture.TwoServers(
                later.Origin,
                $"its tables, databases or columns are not those of {earlier.Origin}"
            );
        }

        if (Array.Find([Started, Reset], column => Latest([earlier], column) != Latest([later], column)) is { } moved)
        {
            throw Window.Restart(later.Origin, $"{moved} changed");
        }
    }

    // The counters outlive a clean restart, so the server's start counts only if no reset is known.
    private double SinceReset(Listing only)
    {
        double? start = Latest([only], Reset) ?? Latest(_listings, Reset) ?? Latest(_listings, Started);
        return ((TimeOf(only) ?? _times[^1]) - start) is >= 1 and var seconds
            ? seconds
            : throw new InputException(
                only.Origin,
                "There is one snapshot, and nothing says since when it has counted. Take a second one some minutes "
                    + "later, or add SELECT now(), * FROM pg_stat_bgwriter."
            );
    }
}
