namespace IndexSim.Workloads.Traces;

/// <summary>Where a trace's rows begin, and what separates their fields.</summary>
/// <param name="Line">The number of the header or the first operation.</param>
/// <param name="Separator">What stands between two fields.</param>
/// <param name="Title">The first line of any text above it.</param>
internal sealed record TraceStart(int Line, char Separator, string? Title)
{
    // Assumed to be more than a spreadsheet or a report puts above its table.
    private const int MostTitleLines = 8;

    /// <summary>Looks at the first lines of a file. If none is a row, the reader will refuse the first.</summary>
    public static TraceStart Of(string head)
    {
        Row[] rows = [.. Rows(head).Take(MostTitleLines + 2)];
        if (rows.Length == 0)
        {
            return new TraceStart(1, ',', null);
        }

        int first = Enumerable.Range(0, rows.Length).FirstOrDefault(i => StartsAt(rows, i));
        string? title = rows.Take(first).FirstOrDefault(row => !row.NamesSeparator)?.Text;
        return new TraceStart(rows[first].Number, rows[first].Separator, title);
    }

    private static IEnumerable<Row> Rows(string head)
    {
        using var text = new StringReader(head);
        for (int number = 1; text.ReadLine()?.Trim() is { } line; number++)
        {
            if (line is not ("" or ['#', ..]))
            {
                yield return new Row(number, line);
            }
        }
    }

    private static bool StartsAt(Row[] rows, int index)
    {
        char separator = rows[index].Separator;
        string[] fields = rows[index].Fields(separator);
        if (CsvLayout.IsHeader(fields))
        {
            // A header further down, below operations, is a mistake that the reader reports.
            return !rows.Take(index).Any(row => IsOperation(row.Fields(separator)));
        }

        // A title such as "Read test" looks like an operation, until the next line proves not to be one.
        bool isAlone = index + 1 < rows.Length && rows[index + 1].Fields(separator).Length < 2;
        if (!IsOperation(fields) || isAlone)
        {
            return false;
        }

        return rows.Take(index).All(row => IsTitle(row.Fields(separator)));
    }

    // With no header to mark the start, a line of several fields is a mistyped operation and not a title.
    private static bool IsTitle(string[] fields) =>
        fields.Count(field => field.Length > 0) <= 1 && !fields.Any(TraceFields.IsCall);

    private static bool IsOperation(string[] fields) =>
        ToolFormats.IsTwitter(fields)
        || ToolFormats.IsRocksDb(fields)
        || (fields.Length > 1 && fields.Take(2).Any(TraceFields.IsCall));

    private sealed record Row(int Number, string Text)
    {
        /// <summary>The first one outside quotes, since a key later in the line may hold any of them.</summary>
        public char Separator
        {
            get
            {
                string unquoted = string.Concat(Text.Split('"').Where((_, i) => i % 2 == 0));
                int place = unquoted.AsSpan().IndexOfAny(",;\t|");
                return place >= 0 ? unquoted[place] : ' ';
            }
        }

        /// <summary>Whether it is Excel's "sep=;".</summary>
        public bool NamesSeparator => Text is ['s', 'e', 'p', '=', _];

        /// <summary>Split roughly, which is enough to tell what kind of line it is.</summary>
        public string[] Fields(char separator)
        {
            StringSplitOptions options = separator == ' ' ? StringSplitOptions.RemoveEmptyEntries : default;
            return [.. Text.Split(separator, options).Select(field => field.Trim(' ', '"'))];
        }
    }
}
