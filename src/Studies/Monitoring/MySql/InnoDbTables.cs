using IndexSim.Core;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.MySql;

/// <summary>Works out rows and indexes from information_schema.TABLES and STATISTICS.</summary>
internal static class InnoDbTables
{
    // As in the preset: what InnoDB adds to a row and to a secondary entry, and how full an ascending load leaves
    // pages.
    private const double RowOverhead = 19.5;
    private const double EntryOverhead = 5.5;
    private const double AppendFill = 0.93;

    // Random inserts leave a B-tree's pages ln 2 full (Yao, 1978).
    private const double RandomFill = 0.69;

    // Assumed: a BIGINT. The listings do not give the types of columns.
    private const int KeySize = 8;

    private const int MostIndexes = 16;

    private static readonly string[] ServersOwn = ["mysql", "sys", "information_schema", "performance_schema"];

    public static bool IsTables(Listing listing) => listing.Has("table_name", "table_rows", "data_length");

    public static bool IsIndexes(Listing listing) => listing.Has("table_name", "index_name");

    public static bool IsUsers(string? schema) => !ServersOwn.Contains(schema, StringComparer.OrdinalIgnoreCase);

    /// <summary>Each table under its schema, if the listing has one, and its name.</summary>
    public static List<(Row Row, ObservedTable Table)> Read(Listing tables, Listing? indexes, ImportReport report)
    {
        Row[] rows = [.. tables.Rows.Where(row => IsUsers(row["table_schema"]) && row.Number("data_length") > 0)];
        ILookup<bool, Row> isInnoDb = rows.ToLookup(row => Spelling.Same(row["engine"] ?? "InnoDB", "InnoDB"));
        if (isInnoDb[false].Any())
        {
            report.Notes.Add(
                $"{tables.Origin}: {isInnoDb[false].Count()} of the tables are not InnoDB's, and are left out."
            );
        }

        if (isInnoDb[true].Any(row => Spelling.Same(row["row_format"] ?? "", "Compressed")))
        {
            report.Notes.Add(
                $"{tables.Origin}: Compressed tables are taken to be plain ones of the same size in their files, "
                    + "so their misses and writes are rough."
            );
        }

        ILookup<string?, Row> byTable = (indexes?.Rows ?? []).ToLookup(row => row["table_name"]);
        string[] IndexesOf(Row table) =>
            [
                .. byTable[table["table_name"]]
                    .Where(index => SameSchema(index["table_schema"], table["table_schema"]))
                    .Select(index => index["index_name"] ?? "")
                    .Where(name => name != "PRIMARY")
                    .Distinct()
                    .Take(MostIndexes),
            ];
        return [.. isInnoDb[true].Select(row => (row, Table(row, IndexesOf(row))))];
    }

    public static bool SameSchema(string? one, string? other) => one is null || other is null || one == other;

    private static ObservedTable Table(Row row, string[] indexNames)
    {
        double rows = Math.Max(1, row.Number("table_rows") ?? 0);
        double data = row.Number("data_length") ?? 0;
        double indexed = row.Number("index_length") ?? 0;
        double entryBytes = indexed * RandomFill / rows;
        if (indexNames.Length == 0 && indexed > 0)
        {
            // With no listing of the indexes, there are as many as would fill that space with short keys.
            double count = Math.Clamp(Math.Round(entryBytes / ((2 * KeySize) + EntryOverhead)), 1, MostIndexes);
            indexNames = [.. Enumerable.Range(1, (int)count).Select(i => $"index {i}")];
        }

        double indexKey = (entryBytes / Math.Max(1, indexNames.Length)) - EntryOverhead - KeySize;
        int indexKeySize = (int)Math.Clamp(Math.Round(indexKey), 1, Size.KiB);

        // A table of one page says nothing of its rows' size.
        const double SmallRow = 100;
        double valueSize = data <= 16 * Size.KiB ? Math.Min(SmallRow, data / rows) : data * AppendFill / rows;
        return new ObservedTable(row["table_name"] ?? "table", rows, data + indexed)
        {
            KeySize = KeySize,
            ValueSize = (int)Math.Clamp(Math.Round(valueSize - RowOverhead - KeySize), 1, 16 * Size.MiB),
            Indexes = [.. indexNames.Select(name => new ObservedIndex(name, indexKeySize, 1.0 / indexNames.Length))],
        };
    }
}
