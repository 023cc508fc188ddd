using System.Globalization;
using System.Text.RegularExpressions;
using CsvHelper;
using CsvHelper.Configuration;
using IndexSim.Studies.Importing;

namespace IndexSim.Studies.Monitoring.Listings;

/// <summary>
/// Finds the results of queries in what the mysql client or psql printed: boxed, aligned, parted by tabs or commas, or
/// with a line for each column. Prompts, statements and counts of rows may lie between them.
/// </summary>
internal sealed partial class ListingReader
{
    private readonly (string Text, Origin Origin)[] _lines;
    private int _next;

    private ListingReader(SourceFile file) => _lines = [.. file.RawLines()];

    private string? Line => _next < _lines.Length ? _lines[_next].Text : null;

    /// <exception cref="InputException">A row has lost some of its cells.</exception>
    public static List<Listing> Read(SourceFile file) =>
        KnownColumn().IsMatch(file.Text) ? new ListingReader(file).ReadAll() : [];

    private static char? DelimiterOf(string line) =>
        "|\t,;".Cast<char?>().FirstOrDefault(one => line.Contains(one!.Value));

    private static bool IsHeader(string line) =>
        KnownColumn().IsMatch(line) && Split(line, DelimiterOf(line), IsBoxed(line)).All(ColumnName().IsMatch);

    private static bool IsBoxed(string header) => header.TrimStart().StartsWith('|');

    private static string[] Split(string line, char? delimiter, bool isBoxed)
    {
        if (delimiter is ',' or ';')
        {
            var layout = new CsvConfiguration(CultureInfo.InvariantCulture)
            {
                Delimiter = $"{delimiter}",
                BadDataFound = null,
            };
            using var parser = new CsvParser(new StringReader(line), layout);
            return parser.Read() ? parser.Record! : [];
        }

        // Tabs become spaces when they are copied from a terminal. A space still parts a date from its time.
        string[] cells = delimiter is { } mark ? line.Split(mark) : Gap().Split(line.Trim());
        return [.. (isBoxed && cells.Length > 2 ? cells[1..^1] : cells).Select(cell => cell.Trim())];
    }

    private static InputException Damaged(Origin origin, int cells, int columns) =>
        new(
            origin,
            $"This row has {cells} cells, and its listing has {columns} columns. "
                + "It may have been wrapped or cut short. Send the query's output to a file, and import that."
        );

    private List<Listing> ReadAll()
    {
        List<Listing> listings = [];
        while (Line is { } line)
        {
            Origin origin = _lines[_next].Origin;
            List<Row> rows = [];
            if (RecordStart().IsMatch(line))
            {
                rows = ReadRecords();
            }
            else if (IsHeader(line))
            {
                rows = ReadTable(line);
            }
            else
            {
                _next++;
            }

            if (rows.Count > 0 && !rows[0].Has("Variable_name"))
            {
                listings.Add(new Listing(origin, rows));
            }
        }

        return listings;
    }

    private List<Row> ReadTable(string header)
    {
        char? delimiter = DelimiterOf(header);
        string[] columns = Split(header, delimiter, IsBoxed(header));
        List<Row> rows = [];
        for (_next++; Line is { } line && !End().IsMatch(line) && !IsHeader(line); _next++)
        {
            if (Rule().IsMatch(line))
            {
                // A box is closed by a rule.
                if (rows.Count > 0)
                {
                    break;
                }

                continue;
            }

            string[] cells = Split(line, delimiter, IsBoxed(header));
            if (cells.Length != columns.Length)
            {
                // A prompt or the header of an unknown listing may follow the last row directly.
                bool isRow = cells.Length > 1 && !cells.All(ColumnName().IsMatch);
                return isRow ? throw Damaged(_lines[_next].Origin, cells.Length, columns.Length) : rows;
            }

            rows.Add(new Row(_lines[_next].Origin));
            foreach ((string column, string cell) in columns.Zip(cells))
            {
                rows[^1].Add(column, cell);
            }
        }

        return rows;
    }

    private List<Row> ReadRecords()
    {
        List<Row> rows = [];
        while (RecordStart().Match(Line ?? "") is { Success: true } start)
        {
            if (rows.Count > 0 && start.Groups["number"].Value == "1")
            {
                break;
            }

            var row = new Row(_lines[_next].Origin);
            for (_next++; RecordField().Match(Line ?? "") is { Success: true } field; _next++)
            {
                row.Add(field.Groups["name"].Value, field.Groups["value"].Value);
                row.LastLine = _lines[_next].Origin.Line;
            }

            if (rows.Count > 0 && row.Count < rows[0].Count && !rows[0].Has("Variable_name"))
            {
                throw Damaged(row.Origin, row.Count, rows[0].Count);
            }

            rows.Add(row);
        }

        return rows;
    }

    // Each listing that is of use has one of these, and no row of values is likely to.
    [GeneratedRegex(
        @"\b(table_name|object_name|file_name|relname|datname|setting|wal_bytes|buffers_clean|num_timed|backend_type)\b"
            + @"|^\s*now\s*$",
        RegexOptions.IgnoreCase | RegexOptions.Multiline
    )]
    private static partial Regex KnownColumn();

    [GeneratedRegex(@"^([A-Za-z_]\w*|\?column\?)$")]
    private static partial Regex ColumnName();

    [GeneratedRegex(@"^\s*[-+|]*-[-+|]*\s*$")]
    private static partial Regex Rule();

    [GeneratedRegex(@"^\s*($|\(\d+ \w+\)|\d+ rows? in set|\S*( \[.*\])?(>|=#|\$) )")]
    private static partial Regex End();

    [GeneratedRegex(@"(?<!\d{4}-\d\d-\d\d)\s+")]
    private static partial Regex Gap();

    [GeneratedRegex(@"^\s*(\*+ (?<number>\d+)\. row \*+|-\[ RECORD (?<number>\d+) \])")]
    private static partial Regex RecordStart();

    [GeneratedRegex(@"^\s*(?<name>\w+|\?column\?)(:|\s*\|)(?<value>.*)$")]
    private static partial Regex RecordField();
}
