using IndexSim.Core;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.Postgres;

/// <summary>Reads what the statistics views of PostgreSQL 14 to 18 say of its work.</summary>
internal sealed class PostgresCapture(IReadOnlyList<SourceFile> files, long cache, ImportReport report)
{
    private const double PageSize = 8 * Size.KiB;

    private readonly StatViews _views = new(files);

    public static bool IsIn(SourceFile file) =>
        file.Listings.Any(listing =>
            Relations.IsSizes(listing) || listing.Has("now") || StatView.All.Any(view => view.Is(listing))
        );

    public Observation Observe()
    {
        if (!files.Any(PostgresSettings.IsIn))
        {
            report.Needed.Add(
                "the server's settings as they are in force: SELECT name, setting, unit FROM pg_settings."
            );
        }

        Window? database = _views.Of(StatView.Database);
        Window? tableCounts = Wanted(StatView.Tables, "the traffic of each table");
        Window? tableIo = Wanted(StatView.TableIo, "the misses of each table");
        Wanted(StatView.Indexes, "which indexes each table has, and their traffic");
        Listing? sizes = ServerCapture.Sizes(
            files.SelectMany(file => file.Listings).Where(Relations.IsSizes),
            "relname"
        );
        Relations? relations = sizes is null ? null : new Relations(sizes, _views);
        List<ObservedTable> tables = Tables(relations, out bool areKnown);
        if ((tableCounts ?? database) is not { } traffic)
        {
            return new Observation(tables, 0);
        }

        NoteSingleSnapshots();
        if (tableCounts is null || !areKnown)
        {
            tables = ByRows(tables, traffic);
        }

        double? misses =
            tableIo is not null && areKnown ? tables.Sum(table => table.Misses) : database?.Rate("blks_read");
        NoteOtherDatabases(database, misses);
        NoteFewCheckpoints();
        NoteMaintenance(traffic, relations?.MaintenanceReads() / misses);
        Window? wal = Wanted(StatView.Wal, "the bytes of the write-ahead log");
        return new Observation(tables, traffic.Seconds)
        {
            Misses = misses,
            IsCacheFilling = IsFilling(misses ?? 0, traffic.Seconds),
            BytesWritten = (PagesWritten() * PageSize) + wal?.Rate("wal_bytes"),
            LogBytes = wal?.Rate("wal_bytes"),
            Commits = Commits(database, wal),
        };
    }

    // The views of databases and of tables name the same counts in two ways.
    private static List<ObservedTable> ByRows(List<ObservedTable> tables, Window counts)
    {
        double updates = counts.Rate("tup_updated") + counts.Rate("n_tup_upd");
        double deletes = counts.Rate("tup_deleted") + counts.Rate("n_tup_del");
        double read = Math.Max(0, counts.Rate("tup_fetched") + counts.Rate("idx_tup_fetch") - updates - deletes);
        var whole = new Traffic
        {
            ByKey = Reads.Of(read, read),
            Updates = updates,
            Inserts = counts.Rate("tup_inserted") + counts.Rate("n_tup_ins"),
            Deletes = deletes,
        };
        double rows = tables.Sum(table => table.Rows);
        return [.. tables.Select(table => table with { Traffic = whole.Part(table.Rows / rows, table.Rows / rows) })];
    }

    // From 18 on, one operation may be of several pages.
    private static double PagesIn(Row io, Func<string, double> rate) =>
        io.Has("write_bytes")
            ? (rate("write_bytes") + rate("extend_bytes")) / PageSize
            : rate("writes") + rate("extends");

    private List<ObservedTable> Tables(Relations? relations, out bool areKnown)
    {
        List<ObservedTable> tables = relations?.Tables() ?? [];
        areKnown = tables.Count > 0;
        if (!areKnown)
        {
            report.Needed.Add(
                $"{ServerCapture.SizesAssumed}: SELECT relnamespace::regnamespace AS schemaname, relname, relkind, "
                    + "reltuples, "
                    + "pg_relation_size(oid), pg_total_relation_size(oid), reloptions FROM pg_class."
            );
        }

        return areKnown ? tables : [ObservedTable.Unknown(cache)];
    }

    // From 17 on, the checkpointer's writes and the backends' have views of their own. As buffers_backend did, the
    // backends' include the empty page that extends a file.
    private double? PagesWritten()
    {
        if (Wanted(StatView.Writer, "the pages written") is not { } writer)
        {
            return null;
        }

        if (writer.Last.Has("buffers_backend"))
        {
            return writer.Rate("buffers_checkpoint") + writer.Rate("buffers_clean") + writer.Rate("buffers_backend");
        }

        Window? checkpointer = Wanted(StatView.Checkpointer, "the pages that checkpoints wrote");
        double? byBackends = Wanted(StatView.Io, "the pages that backends wrote")
            ?.Rows("backend_type", "object", "context")
            .Where(one => one.Row["object"] == "relation")
            .Where(one => one.Row["backend_type"] is not ("checkpointer" or "background writer"))
            .Sum(one => PagesIn(one.Row, one.Rate));
        return writer.Rate("buffers_clean") + checkpointer?.Rate("buffers_written") + byBackends;
    }

    // Transactions that only read are counted too, so the log's syncs say more. They moved to pg_stat_io in 18.
    private double? Commits(Window? database, Window? wal)
    {
        // Assumed: the log writer alone syncs no more often than this, if commits do not wait.
        const double MostTimedSyncs = 20;
        double? syncs =
            wal?.Last.Has("wal_sync") == true
                ? wal.Rate("wal_sync")
                : _views
                    .Of(StatView.Io)
                    ?.Rows("backend_type", "object", "context")
                    .Where(one => one.Row["object"] == "wal")
                    .Sum(one => one.Rate("fsyncs"));
        return syncs > MostTimedSyncs ? syncs : database?.Rate("xact_commit");
    }

    // Each buffer has to be handed out once before any is evicted.
    private bool IsFilling(double misses, double seconds)
    {
        // Assumed: fewer misses than this share of the pool are a trickle, and not a pool that is filling.
        const double LeastShareOfPool = 0.01;
        double frames = cache / PageSize;
        double? byCount = _views.Of(StatView.Writer)?.Last.Sum("buffers_alloc");
        double? byUptime = _views.Uptime * misses;
        double read = misses * seconds;
        double? takenBefore = new[] { byCount, byUptime }.Min() - read;
        return frames - takenBefore > read / 2 && read > LeastShareOfPool * frames;
    }

    private void NoteSingleSnapshots()
    {
        (StatView View, Window? Window)[] single =
        [
            .. StatView
                .All.Select(view => (view, Window: _views.Of(view)))
                .Where(one => one.Window?.IsSinceStart == true),
        ];
        if (single is [(_, { } first), ..])
        {
            report.Notes.Add(
                ServerCapture.OneSnapshot(first.Last.Origin, "the uptime since the counters were reset", first.Seconds)
            );
            string names = string.Join(", ", single.Select(one => one.View.Name));
            report.Needed.Add(
                $"a second snapshot, some minutes after the first: SELECT now(), * FROM each of {names}."
            );
        }
    }

    private void NoteOtherDatabases(Window? database, double? misses)
    {
        // Assumed to be more than catalogs and vacuum account for.
        const double MostUnexplained = 1.2;
        if (database?.Rate("blks_read") > (MostUnexplained * misses) + 1)
        {
            report.Notes.Add(
                $"{database!.Last.Origin}: The server missed more pages than the listed tables did, so other databases "
                    + "are busy too. The twin leaves them out, but their writes are in the bytes that it has to match."
            );
        }
    }

    // A page is logged whole at its first change after a checkpoint, so writes rise and fall in each cycle.
    private void NoteFewCheckpoints()
    {
        const int Enough = 2;
        string[] counters = ["checkpoints_timed", "checkpoints_req", "num_timed", "num_requested"];
        Window? view = _views.Of(StatView.Checkpointer) ?? _views.Of(StatView.Writer);
        if (
            view is not null
            && counters.Any(counter => view.Last.Has(counter))
            && Math.Round(counters.Sum(view.Rate) * view.Seconds) < Enough
        )
        {
            report.Notes.Add(
                $"{view.Last.Origin}: Fewer than {Enough} checkpoints began between the snapshots, "
                    + "so the bytes written may be far from their mean. Capture the server for longer."
            );
        }
    }

    private void NoteMaintenance(Window traffic, double? shareOfMisses)
    {
        // A smaller share is within the tolerance of a fit.
        const double Negligible = 0.1;
        if (shareOfMisses > Negligible)
        {
            report.Notes.Add(
                $"{traffic.Last.Origin}: Vacuum or analyze ran, "
                    + $"and may have caused up to {Math.Min(1, shareOfMisses.Value):0%} "
                    + "of the misses. The twin takes them for those of queries, "
                    + "so it may overrate what a larger cache saves."
            );
        }
    }

    private Window? Wanted(StatView view, string what)
    {
        Window? window = _views.Of(view);
        if (window is null)
        {
            report.Needed.Add($"{what}, twice and some minutes apart: SELECT now(), * FROM {view.Name}.");
        }

        return window;
    }
}
