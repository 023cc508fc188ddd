using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.MySql;

/// <summary>Shares a MySQL server's calls among its tables, by the performance schema or else by their rows.</summary>
internal static class TableTraffic
{
    // Assumed, where the performance schema does not count by index.
    private const double ShareByIndex = 0.2;

    private static readonly string[] Keys = ["object_schema", "object_name", "index_name"];

    public static bool IsWaits(Listing listing) => listing.Has("object_name", "count_fetch");

    public static List<ObservedTable> Share(List<(Row? Row, ObservedTable Table)> tables, Window status, Window? waits)
    {
        Traffic whole = Whole(status);
        if (waits is null || waits.Rate("count_fetch") + waits.Rate("count_insert") == 0)
        {
            return ByRows(tables, whole);
        }

        // The performance schema counts rows and not searches, so all tables get the server's ratio of the two.
        double rowsRead = waits.Rate("count_fetch") - waits.Rate("count_update") - waits.Rate("count_delete");
        double searchesPerRow = rowsRead > 0 ? Math.Min(1, whole.ByKey.Searches / rowsRead) : 1;
        var counts = waits.Rows(Keys).ToLookup(one => one.Row["object_name"]);
        return
        [
            .. from one in tables
            let own = counts[one.Table.Name]
                .Where(count => InnoDbTables.SameSchema(count.Row["object_schema"], one.Row?["table_schema"]))
            select Counted(one.Table, [.. own], searchesPerRow),
        ];
    }

    // An update or a delete first searches for its row, which is not a read of its own.
    private static Traffic Whole(Window status)
    {
        double changes = status.Rate("Handler_update") + status.Rate("Handler_delete");
        double searches =
            status.Rate("Handler_read_key") + status.Rate("Handler_read_first") + status.Rate("Handler_read_last");
        double further = status.Rate("Handler_read_next") + status.Rate("Handler_read_prev");
        return new Traffic
        {
            ByKey = Reads.Of(searches - changes, Math.Max(0, searches + further - changes)),
            Updates = status.Rate("Handler_update"),
            Inserts = status.Rate("Handler_write"),
            Deletes = status.Rate("Handler_delete"),
        };
    }

    private static List<ObservedTable> ByRows(List<(Row? Row, ObservedTable Table)> tables, Traffic whole)
    {
        // A table that has no time of a last change has not been written since the server started.
        bool knowsWritten = tables.Any(one => one.Row?["update_time"] is not null);
        double WrittenRows((Row? Row, ObservedTable Table) one) =>
            knowsWritten && one.Row?["update_time"] is null ? 0 : one.Table.Rows;

        double rows = tables.Sum(one => one.Table.Rows);
        double writtenRows = tables.Sum(WrittenRows);
        return
        [
            .. from one in tables
            let part = whole.Part(one.Table.Rows / rows, WrittenRows(one) / writtenRows)
            select WithAssumedIndexReads(one.Table, part),
        ];
    }

    private static ObservedTable WithAssumedIndexReads(ObservedTable table, Traffic traffic)
    {
        double share = table.Indexes.Count > 0 ? ShareByIndex : 0;
        Reads all = traffic.ByKey;
        return table with { Traffic = traffic with { ByKey = all.Times(1 - share), ByIndex = all.Times(share) } };
    }

    private static ObservedTable Counted(
        ObservedTable table,
        (Row Row, Func<string, double> Rate)[] counts,
        double searchesPerRow
    )
    {
        Reads ReadsOf(IEnumerable<(Row Row, Func<string, double> Rate)> some)
        {
            double rows = Math.Max(
                0,
                some.Sum(one => one.Rate("count_fetch") - one.Rate("count_update") - one.Rate("count_delete"))
            );
            return Reads.Of(rows * searchesPerRow, rows);
        }

        var traffic = new Traffic
        {
            ByKey = ReadsOf(counts),
            Updates = counts.Sum(one => one.Rate("count_update")),
            Inserts = counts.Sum(one => one.Rate("count_insert")),
            Deletes = counts.Sum(one => one.Rate("count_delete")),
        };
        if (!counts.Any(one => one.Row.Has("index_name")))
        {
            return WithAssumedIndexReads(table, traffic);
        }

        ILookup<string?, (Row Row, Func<string, double> Rate)> byIndex = counts.ToLookup(one => one.Row["index_name"]);
        Reads secondary = ReadsOf(table.Indexes.SelectMany(index => byIndex[index.Name]));
        double ShareOf(ObservedIndex index) =>
            secondary.Rows > 0 ? ReadsOf(byIndex[index.Name]).Rows / secondary.Rows : 0;
        return table with
        {
            Traffic = traffic with
            {
                ByKey = ReadsOf(counts.Where(one => table.Indexes.All(index => index.Name != one.Row["index_name"]))),
                ByIndex = secondary,
            },
            Indexes = [.. table.Indexes.Select(index => index with { Share = ShareOf(index) })],
        };
    }
}
