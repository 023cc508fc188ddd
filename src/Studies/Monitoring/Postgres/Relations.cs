using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.Postgres;

/// <summary>Works out PostgreSQL's tables from the sizes of its relations and the counters of each.</summary>
internal sealed partial class Relations(Listing sizes, StatViews views)
{
    private const double PageSize = 8 * Size.KiB;

    // A page's header, and a row's header with its pointer and the length of its value, from bufpage.h and
    // htup_details.h.
    private const double PageHeader = 24;
    private const double RowOverhead = 24 + 4 + 4;

    // An index entry's header and pointer, and the share of a leaf that a build fills.
    private const double EntryOverhead = 8 + 4;
    private const double BuildFill = 0.9;

    // Random inserts leave a B-tree's pages ln 2 full (Yao, 1978), and that is how a twin loads a secondary index.
    private const double RandomFill = 0.69;

    private const int Alignment = 8;
    private const int MostIndexes = 16;

    private static readonly string[] SizeColumns = ["pg_relation_size", "relation_size", "pg_table_size", "size"];
    private static readonly string[] Keys = ["schemaname", "relname", "indexrelname"];

    private readonly ILookup<string?, Row> _sizes = sizes.Rows.ToLookup(row => row["relname"]);
    private readonly ILookup<string?, Counts> _tables = ByTable(views.Of(StatView.Tables));
    private readonly ILookup<string?, Counts> _indexes = ByTable(
        views.Of(StatView.Indexes) ?? views.Of(StatView.IndexIo)
    );
    private readonly ILookup<string?, Counts> _io = ByTable(views.Of(StatView.TableIo));

    public static bool IsSizes(Listing listing) =>
        listing.Has("relname") && (listing.Has("relpages") || SizeColumns.Any(column => listing.Has(column)));

    /// <exception cref="InputException">The counters are of other tables.</exception>
    public List<ObservedTable> Tables()
    {
        if (_tables.Count > 0 && !_tables.Any(table => _sizes.Contains(table.Key)))
        {
            throw ServerCapture.TwoServers(sizes.Origin, "none of its tables is in pg_stat_user_tables");
        }

        return [.. sizes.Rows.Where(IsTable).Select(Table)];
    }

    /// <summary>
    /// The most pages that vacuum and analyze may have read in a second, which count as the tables' misses.
    /// </summary>
    public double MaintenanceReads()
    {
        // Analyze samples 300 pages for each of the 100 buckets of a histogram, as in analyze.c.
        const double Sampled = 30_000;
        double ReadsOf(Row size, Counts counts)
        {
            double vacuums = counts.Rate("vacuum_count") + counts.Rate("autovacuum_count");
            double analyses = counts.Rate("analyze_count") + counts.Rate("autoanalyze_count");
            double whole = size.Number("pg_total_relation_size") ?? BytesOf(size);
            return (vacuums * whole / PageSize) + (analyses * Math.Min(Sampled, BytesOf(size) / PageSize));
        }

        return sizes
            .Rows.Where(IsTable)
            .Sum(size =>
                _tables[size["relname"]].Where(one => InOneSchema(one.Row, size)).Sum(counts => ReadsOf(size, counts))
            );
    }

    private static ILookup<string?, Counts> ByTable(Window? window) =>
        (window?.Rows(Keys) ?? []).Select(one => new Counts(one.Row, one.Rate)).ToLookup(one => one.Row["relname"]);

    private static string? SchemaOf(Row row) => row["schemaname"] ?? row["nspname"];

    private static bool InOneSchema(Row one, Row other) =>
        SchemaOf(one) is null || SchemaOf(other) is null || SchemaOf(one) == SchemaOf(other);

    private static double BytesOf(Row? relation) =>
        SizeColumns.Select(column => relation?.Number(column)).FirstOrDefault(bytes => bytes is not null)
        ?? (relation?.Number("relpages") * PageSize)
        ?? 0;

    private static double? FillOf(Row table) =>
        FillFactor().Match(table["reloptions"] ?? "") is { Success: true } option
            ? Math.Clamp(int.Parse(option.Groups[1].Value, CultureInfo.InvariantCulture) / 100.0, 0.1, 1)
            : null;

    private static int KeySize(double bytes, double rows, double fill)
    {
        double size = (bytes * fill / rows) - EntryOverhead;
        bool isMeasurable = bytes > Alignment * PageSize;
        return isMeasurable
            ? (int)Math.Clamp(Math.Round(size / Alignment) * Alignment, Alignment, Size.KiB)
            : Alignment;
    }

    private static Reads ReadsOf(IEnumerable<Counts> indexes, double changes) =>
        Reads.Of(
            indexes.Sum(index => index.Rate("idx_scan")) - changes,
            Math.Max(0, indexes.Sum(index => index.Rate("idx_tup_fetch")) - changes)
        );

    private bool IsTable(Row row)
    {
        bool isUsers = SchemaOf(row) is not ("pg_catalog" or "information_schema" or "pg_toast");
        return isUsers && (row["relkind"] is { } kind ? kind is "r" or "m" : _tables.Contains(row["relname"]));
    }

    private ObservedTable Table(Row size)
    {
        Counts[] Own(ILookup<string?, Counts> view) =>
            [.. view[size["relname"]].Where(one => InOneSchema(one.Row, size))];
        Row? SizeOf(Counts index) => _sizes[index.Row["indexrelname"]].FirstOrDefault(row => InOneSchema(row, size));

        Counts? counts = Own(_tables).FirstOrDefault();
        Counts[] indexes = Own(_indexes);
        Counts? primary = indexes.FirstOrDefault(index => SizeOf(index)?["indisprimary"] is "t" or "true")
            ?? indexes.FirstOrDefault(index =>
                index.Row["indexrelname"]?.EndsWith("_pkey", StringComparison.Ordinal) == true
            )
            ?? indexes.MaxBy(index => index.Rate("idx_scan"));
        Counts[] others = [.. indexes.Where(index => index != primary).Take(MostIndexes)];

        // The planner's count is as of the last vacuum, and the running one is lost in a reset.
        double rows = Math.Max(1, Math.Max(size.Number("reltuples") ?? 0, counts?.Row.Number("n_live_tup") ?? 0));
        double indexBytes = indexes.Sum(index => BytesOf(SizeOf(index)));
        double total = size.Number("pg_total_relation_size") ?? (BytesOf(size) + indexBytes);
        int keySize = primary is null ? Alignment : KeySize(BytesOf(SizeOf(primary)), rows, BuildFill);
        double outOfLine = _indexes.Count > 0 ? total - indexBytes - BytesOf(size) : 0;
        double searches = others.Sum(index => index.Rate("idx_scan"));
        var table = new ObservedTable(size["relname"] ?? "table", rows, total)
        {
            KeySize = keySize,
            ValueSize = (int)
                Math.Clamp(RowSize(size, rows) - keySize + ToastedSize(outOfLine, rows, total), 1, 16 * Size.MiB),
            HeapFill = FillOf(size),
            Indexes =
            [
                .. others.Select(index => new ObservedIndex(
                    index.Row["indexrelname"] ?? "index",
                    KeySize(BytesOf(SizeOf(index)), rows, RandomFill),
                    searches > 0 ? index.Rate("idx_scan") / searches : 0
                )),
            ],
        };
        return WithMisses(counts is null ? table : WithTraffic(table, counts, others), Own(_io).FirstOrDefault());
    }

    // Rows do not span pages, so on average half a row's room is left over in each.
    private static double RowSize(Row size, double rows)
    {
        // A table of one page says nothing of its rows' size.
        const double SmallRow = 100;
        double pages = BytesOf(size) / PageSize;
        double room = (PageSize * (FillOf(size) ?? 1)) - PageHeader;
        double stored = room / ((rows / Math.Max(1, pages)) + 0.5);
        return Math.Round(pages <= 1 ? Math.Min(SmallRow, stored) : stored) - RowOverhead;
    }

    // The maps of free space and of visibility lie outside the heap too, and take a few pages.
    private static double ToastedSize(double outOfLine, double rows, double total) =>
        outOfLine > Math.Max(total / 100, Size.MiB) ? outOfLine / rows : 0;

    private static ObservedTable WithTraffic(ObservedTable table, Counts counts, Counts[] secondary)
    {
        // An update or a delete first searches for its row, which is taken to be by the primary key.
        double updates = counts.Rate("n_tup_upd");
        double changes = updates + counts.Rate("n_tup_del");
        Reads byIndex = ReadsOf(secondary, changes: 0);
        double notByKey = changes + secondary.Sum(index => index.Rate("idx_scan"));
        Reads byKey = Reads.Of(
            counts.Rate("idx_scan") - notByKey,
            Math.Max(0, counts.Rate("idx_tup_fetch") - changes - byIndex.Rows)
        );
        var traffic = new Traffic
        {
            ByKey = byKey.Plus(Reads.Of(counts.Rate("seq_scan"), counts.Rate("seq_tup_read"))),
            ByIndex = byIndex,
            Updates = updates,
            Inserts = counts.Rate("n_tup_ins"),
            Deletes = counts.Rate("n_tup_del"),
        };

        // The counter is empty for a table with no index at all.
        bool isOnlyAppended = counts.Row["idx_scan"] is null && traffic.Operations == traffic.Inserts;
        return table with
        {
            Traffic = traffic,
            HasPrimaryKey = !isOnlyAppended,
            IndexedUpdates =
                updates > 0 && secondary.Length > 0 && counts.Row.Has("n_tup_hot_upd")
                    ? Math.Max(0, 1 - (counts.Rate("n_tup_hot_upd") / updates))
                    : null,
        };
    }

    private static ObservedTable WithMisses(ObservedTable table, Counts? io)
    {
        double? inIndexes = io?.Rate("idx_blks_read") + io?.Rate("tidx_blks_read");
        return table with
        {
            Misses = inIndexes + io?.Rate("heap_blks_read") + io?.Rate("toast_blks_read"),
            IndexMisses = inIndexes,
        };
    }

    [GeneratedRegex(@"\bfillfactor=(\d{1,3})")]
    private static partial Regex FillFactor();

    private sealed record Counts(Row Row, Func<string, double> Rate);
}
