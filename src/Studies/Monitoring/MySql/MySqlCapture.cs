using IndexSim.Core;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.MySql;

/// <summary>Reads what a MySQL or MariaDB server says of InnoDB's work.</summary>
internal sealed class MySqlCapture(IReadOnlyList<SourceFile> files, Server settings, ImportReport report)
{
    private readonly Listing[] _listings = [.. files.SelectMany(file => file.Listings)];

    private double PageSize => Variable("innodb_page_size") ?? 16 * Size.KiB;

    public static bool IsIn(SourceFile file) =>
        GlobalStatus.IsIn(file)
        || file.Listings.Any(one =>
            InnoDbTables.IsTables(one) || InnoDbTables.IsIndexes(one) || TableTraffic.IsWaits(one) || FileReads.Is(one)
        );

    public Observation Observe()
    {
        if (!files.Any(ShowVariables.Is))
        {
            Ask("the server's settings as they are in force", "SHOW GLOBAL VARIABLES");
        }

        Listing[] snapshots = [.. files.SelectMany(GlobalStatus.In)];
        if (snapshots.Length == 0)
        {
            Ask("the server's traffic, twice and some minutes apart", "SHOW GLOBAL STATUS");
            return new Observation([.. Tables(128 * Size.MiB).Select(one => one.Table)], 0);
        }

        Window status = GlobalStatus.Between(snapshots, report);
        if (status.IsSinceStart)
        {
            report.Notes.Add(ServerCapture.OneSnapshot(status.Last.Origin, "the server's uptime", status.Seconds));
            Ask("a second snapshot, some minutes after the first", "SHOW GLOBAL STATUS");
        }

        long pool = (long)(status.Last.Sum(GlobalStatus.Frames) * PageSize);
        RequireSamePool(pool, status.Last.Origin);
        List<(Row? Row, ObservedTable Table)> tables = Tables(pool);
        List<ObservedTable> busy = TableTraffic.Share(tables, status, Waits(status, tables));
        var observed = new Observation(WithMisses(busy, tables.Select(one => one.Row), status), status.Seconds)
        {
            Cache = pool > 0 ? pool : null,
            Misses = status.Rate(GlobalStatus.Misses),
            IsCacheFilling = IsFilling(snapshots, status),
            Commits = Commits(status),
        };
        NoteFrozenPool(status);
        return WithWrites(observed, status);
    }

    // The pool is filling if most of the pages that were read took frames that had been free.
    private static bool IsFilling(Listing[] snapshots, Window status)
    {
        // Assumed: a smaller change is only the page cleaner's ebb and flow.
        const double LeastShareOfPool = 0.01;
        const string Used = "Innodb_buffer_pool_pages_data";
        double before = status.IsSinceStart ? 0 : snapshots.MinBy(one => one.Sum(GlobalStatus.Uptime))!.Sum(Used);
        double read = status.Rate(GlobalStatus.Misses) * status.Seconds;
        double taken = status.Last.Sum(Used) - before;
        return taken > read / 2 && read > LeastShareOfPool * status.Last.Sum(GlobalStatus.Frames);
    }

    private List<ObservedTable> WithMisses(List<ObservedTable> tables, IEnumerable<Row?> rows, Window status)
    {
        if (tables.Count > 1 && !_listings.Any(FileReads.Is))
        {
            Ask("the misses of each table, without which all get a like skew", $"{FileReads.Query}, twice");
        }

        double misses = status.Rate(GlobalStatus.Misses);
        return FileReads.Shares(_listings, rows) is { } shares
            ? [.. tables.Zip(shares, (table, share) => table with { Misses = share * misses })]
            : tables;
    }

    // A page is promoted only if it is used again after a delay, so the young list may keep whatever it once had.
    private void NoteFrozenPool(Window status)
    {
        double oldPages = status.Last.Sum(GlobalStatus.Frames) * (Variable("innodb_old_blocks_pct") ?? 37) / 100;
        double stay = oldPages / status.Rate(GlobalStatus.Misses);
        if (oldPages > 0 && stay < (Variable("innodb_old_blocks_time") ?? 1000) / 1e3)
        {
            report.Notes.Add(
                $"{status.Last.Origin}: A new page leaves the pool after about {stay:0.0} s, which is less than "
                    + "innodb_old_blocks_time. Such a pool may be full of stale pages, so a larger one can save more "
                    + "misses than the twin's range allows."
            );
        }
    }

    // A statement outside a transaction commits itself, and no counter tells it from one inside. But the log is
    // written once for each commit, or for each group of them.
    private double? Commits(Window status) =>
        Variable("innodb_flush_log_at_trx_commit") is not 0 && status.Last.Has("Innodb_log_writes")
            ? status.Rate("Innodb_log_writes")
            : null;

    private Observation WithWrites(Observation observed, Window status)
    {
        string? place = GlobalStatus.LogPlaceIn(status.Last);
        double log = status.Rate(place is not null && !status.IsSinceStart ? place : "Innodb_os_log_written");
        double pages = status.Rate("Innodb_pages_written");
        double copies = status.Rate("Innodb_dblwr_pages_written");
        bool lacksBinlog =
            Text("log_bin") is { } binlog && !MySqlVariables.IsOff(binlog) && !status.Last.Has("Binlog_bytes_written");
        if (lacksBinlog)
        {
            report.Notes.Add(
                "The server does not count the bytes of its binary log, so the twin has to write at least the bytes "
                    + "that were counted, and as many pages."
            );
        }

        return observed with
        {
            BytesWritten = ((pages + copies) * PageSize) + log + status.Rate("Binlog_bytes_written"),
            LogBytes = log,
            CountsLogPadding = place is null,
            PageWrites = lacksBinlog ? pages : null,
        };
    }

    private List<(Row? Row, ObservedTable Table)> Tables(long pool)
    {
        Listing? tables = ServerCapture.Sizes(_listings.Where(InnoDbTables.IsTables), "table_name");
        Listing? indexes = _listings.LastOrDefault(InnoDbTables.IsIndexes);
        if (tables is null)
        {
            Ask(ServerCapture.SizesAssumed, "SELECT * FROM information_schema.TABLES");
            return [(null, ObservedTable.Unknown(Math.Max(pool, Size.MiB)))];
        }

        if (indexes is null)
        {
            Ask("the tables' indexes, whose number is guessed", "SELECT * FROM information_schema.STATISTICS");
        }

        List<(Row? Row, ObservedTable Table)> read = [.. InnoDbTables.Read(tables, indexes, report)];
        return read.Count > 0
            ? read
            : throw new InputException(tables.Origin, "No table here is InnoDB's, and only its counters can be read.");
    }

    private Window? Waits(Window status, List<(Row? Row, ObservedTable Table)> tables)
    {
        // The counts by index say more than those by table.
        Listing[] all = [.. _listings.Where(TableTraffic.IsWaits)];
        Listing[] byIndex = [.. all.Where(listing => listing.Has("index_name"))];
        Listing[] ordered = [.. (byIndex.Length > 0 ? byIndex : all).OrderBy(listing => listing.Sum("count_fetch"))];
        if (ordered.Length == 0 || ordered[^1].Sum("count_fetch") == 0)
        {
            Ask(
                "the traffic of each table, which is taken to follow its rows. It needs performance_schema=ON",
                "SELECT * FROM performance_schema.table_io_waits_summary_by_index_usage, with each SHOW GLOBAL STATUS"
            );
            return null;
        }

        if (tables is [(null, _)])
        {
            return null;
        }

        HashSet<string> names = [.. tables.Select(one => one.Table.Name)];
        if (!ordered[^1].Rows.Any(row => names.Contains(row["object_name"] ?? "")))
        {
            throw ServerCapture.TwoServers(ordered[^1].Origin, "none of its tables is in information_schema.TABLES");
        }

        return ordered.Length > 1 && !status.IsSinceStart
            ? new Window(ordered[0], ordered[^1], status.Seconds)
            : new Window(null, ordered[^1], Math.Max(1, status.Last.Sum(GlobalStatus.Uptime)));
    }

    private void RequireSamePool(long pool, Origin origin)
    {
        // The frames' own headers take a few percent of the pool.
        const double LeastShare = 0.85;
        bool isListed = files.Any(ShowVariables.Is);
        if (
            isListed
            && pool > 0
            && Variable("innodb_buffer_pool_size") is { } size
            && (pool < LeastShare * size || size < LeastShare * pool)
        )
        {
            throw ServerCapture.TwoServers(
                origin,
                $"its buffer pool has {Size.Text(pool)}, and that of SHOW VARIABLES has {Size.Text(size)}"
            );
        }
    }

    private string? Text(string name) =>
        settings.Lines.LastOrDefault(line => MySqlVariables.NameOf(line) == name)?.Value().Text;

    private double? Variable(string name) => double.TryParse(Text(name), out double number) ? number : null;

    private void Ask(string what, string query) => report.Needed.Add($"{what}: {query}.");
}
