using System.Text.RegularExpressions;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.MySql;

/// <summary>
/// Shares a MySQL server's misses among its tables, by the performance schema's count of each file's reads.
/// </summary>
internal static partial class FileReads
{
    public const string Query =
        "SELECT FILE_NAME, COUNT_READ FROM performance_schema.file_summary_by_instance "
        + "WHERE EVENT_NAME LIKE '%innodb_data_file'";

    private const string File = "file_name";
    private const string Count = "count_read";

    public static bool Is(Listing listing) => listing.Has(File, Count);

    /// <summary>Each table's share of the reads, or null if the listings do not show it.</summary>
    /// <param name="listings">All those of the capture.</param>
    /// <param name="tables">Rows of information_schema.TABLES.</param>
    public static double[]? Shares(IEnumerable<Listing> listings, IEnumerable<Row?> tables)
    {
        if (listings.Where(Is).OrderBy(listing => listing.Sum(Count)).ToArray() is not [var first, .., var last])
        {
            return null;
        }

        // A file's count starts again if the server closes it, so one that fell is no sign of a restart.
        ILookup<string?, double> before = first.Rows.ToLookup(row => row[File], row => row.Number(Count) ?? 0);
        double Rise(Row file) => Math.Max(0, (file.Number(Count) ?? 0) - before[file[File]].Sum());
        var byTable = last
            .Rows.Select(row => (Path: TablePath().Match(row[File] ?? ""), Reads: Rise(row)))
            .ToLookup(file => file.Path.Groups["table"].Value);
        double ReadsOf(Row? table) =>
            byTable[table?["table_name"] ?? "/"]
                .Where(file => InnoDbTables.SameSchema(file.Path.Groups["schema"].Value, table?["table_schema"]))
                .Sum(file => file.Reads);

        // Assumed: if the tables' own files explain less, the tables lie in a shared one or are spelt another way.
        const double LeastExplained = 0.5;
        double[] reads = [.. tables.Select(ReadsOf)];
        double all = last.Rows.Sum(Rise);
        return reads.Sum() > LeastExplained * all ? [.. reads.Select(count => count / all)] : null;
    }

    // A partition's name follows its table's, after a #.
    [GeneratedRegex(@"(?<schema>[^/\\]+)[/\\]+(?<table>[^/\\#]+)(#[^/\\]*)?\.ibd$")]
    private static partial Regex TablePath();
}
