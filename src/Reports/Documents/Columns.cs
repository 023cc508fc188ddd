namespace IndexSim.Reports.Documents;

/// <summary>A table's column: its header, as in <see cref="Sheet"/>, and how a row fills it.</summary>
internal sealed record Column<T>(string Header, Func<T, string> Cell);

internal static class Columns
{
    public static Sheet Table<T>(IEnumerable<T> rows, params IReadOnlyList<Column<T>> columns) =>
        new(
            [.. columns.Select(column => column.Header)],
            [.. rows.Select(row => (IReadOnlyList<string>)[.. columns.Select(column => column.Cell(row))])]
        );

    /// <summary>A table without the columns that have nothing in them.</summary>
    public static Sheet WithoutEmpty<T>(IReadOnlyList<T> rows, IEnumerable<Column<T>> columns)
    {
        bool HasContent(Column<T> column) => rows.Any(row => column.Cell(row) is not (Figure.Absent or ""));
        return Table(rows, [.. columns.Where(HasContent)]);
    }

    /// <summary>
    /// As many tables as it takes to fit the terminal, each starting with the keys. A column with no figures is left
    /// out.
    /// </summary>
    public static IEnumerable<Sheet> Fit<T>(
        IReadOnlyList<T> rows,
        IReadOnlyList<Column<T>> keys,
        params IEnumerable<Column<T>> columns
    )
    {
        // The padding between two columns in a terminal.
        const int Gap = 2;
        int Width(Column<T> column) =>
            rows.Select(row => column.Cell(row).Length).Append(column.Header.TrimStart('>').Length).Max() + Gap;
        List<Column<T>> page = [];
        foreach (Column<T> column in columns.Where(column => rows.Any(row => column.Cell(row) != Figure.Absent)))
        {
            if (page.Count > 0 && keys.Concat(page).Append(column).Sum(Width) - Gap > PlainText.Width)
            {
                yield return Table(rows, [.. keys, .. page]);
                page = [];
            }

            page.Add(column);
        }

        yield return Table(rows, [.. keys, .. page]);
    }
}
