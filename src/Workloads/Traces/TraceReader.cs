using System.Globalization;
using System.IO.Compression;
using CsvHelper;
using CsvHelper.Configuration;
using IndexSim.Core;
using ZstdSharp;

namespace IndexSim.Workloads.Traces;

/// <summary>Streams a trace's operations. Its first row decides the separator and the format.</summary>
internal static class TraceReader
{
    // Far more than any key: it stops a file that is not text from being read as one field.
    private const int LongestField = 32 * Size.MiB;

    /// <exception cref="BadFileException">A line, or the file, cannot be read.</exception>
    public static IEnumerable<TraceLine> Read(string path)
    {
        using IEnumerator<TraceLine> lines = Parse(path).GetEnumerator();
        while (MoveNext(path, lines))
        {
            yield return lines.Current;
        }
    }

    private static bool MoveNext(string path, IEnumerator<TraceLine> lines)
    {
        try
        {
            return lines.MoveNext();
        }
        catch (Exception error)
            when (error is IOException or InvalidDataException or UnauthorizedAccessException or ZstdException)
        {
            throw new BadFileException(path, 0, $"The trace cannot be read. {error.Message}");
        }
        catch (CsvHelperException error)
        {
            throw new BadFileException(
                path,
                error.Context?.Parser?.RawRow ?? 0,
                "This is not a line of a trace: a field has no end."
            );
        }
    }

    private static IEnumerable<TraceLine> Parse(string path)
    {
        Func<int, string[], TraceLine>? read = null;
        foreach ((int number, string[] fields) in Rows(path))
        {
            TraceLine line;
            try
            {
                if (read is null)
                {
                    (read, bool hasHeader) = DetectFormat(fields);
                    if (hasHeader)
                    {
                        continue;
                    }
                }

                line = read(number, fields);
            }
            catch (FormatException error)
            {
                throw new BadFileException(path, number, error.Message);
            }

            CheckKey(path, line);
            yield return line;
        }
    }

    private static (Func<int, string[], TraceLine> Read, bool HasHeader) DetectFormat(string[] firstRow)
    {
        if (ToolFormats.IsTwitter(firstRow))
        {
            return (ToolFormats.ReadTwitter, false);
        }

        if (ToolFormats.IsRocksDb(firstRow))
        {
            return (ToolFormats.ReadRocksDb, false);
        }

        var layout = new CsvLayout(firstRow);
        return (layout.Read, layout.HasHeader);
    }

    private static void CheckKey(string path, in TraceLine line)
    {
        if (line.Key.Length == 0)
        {
            throw new BadFileException(path, line.Number, "The operation has no key.");
        }

        // Keys that differ only in bytes that could not be decoded would pass for one.
        if (line.Key.Contains('\uFFFD', StringComparison.Ordinal))
        {
            throw new BadFileException(path, line.Number, "The key is not UTF-8. Save the trace as UTF-8.");
        }
    }

    private static IEnumerable<(int Number, string[] Fields)> Rows(string path)
    {
        char separator = Separator(path);
        using var parser = new CsvParser(
            Open(path),
            new CsvConfiguration(CultureInfo.InvariantCulture)
            {
                Delimiter = separator.ToString(),
                TrimOptions = TrimOptions.Trim,
                WhiteSpaceChars = separator == ' ' ? [] : [' '],
                BadDataFound = null,
                MaxFieldSize = LongestField,
            }
        );
        while (parser.Read())
        {
            string[] fields = parser.Record!;
            int swallowed = fields.Sum(field => field.AsSpan().Count('\n'));
            if (swallowed > 0)
            {
                throw new BadFileException(
                    path,
                    Math.Max(1, parser.RawRow - swallowed),
                    "A quote is not closed on its line."
                );
            }

            // Excel's "sep=;" line has named the separator already.
            bool namesSeparator = fields is ["sep=", ""];
            if (
                namesSeparator
                || Array.TrueForAll(fields, string.IsNullOrWhiteSpace)
                || IsComment(path, parser, fields)
            )
            {
                continue;
            }

            string[] trimmed = Array.ConvertAll(fields, field => field.Trim());
            if (separator == ' ')
            {
                // A run of spaces is one separator.
                trimmed = Array.FindAll(trimmed, field => field.Length > 0);
            }

            yield return (parser.RawRow, trimmed);
        }
    }

    // A key may start with # too, and so does what a spreadsheet writes for a broken cell. Neither may be dropped in
    // silence.
    private static bool IsComment(string path, CsvParser parser, string[] fields)
    {
        if (!parser.RawRecord.AsSpan().TrimStart().StartsWith('#'))
        {
            return false;
        }

        if (fields.Length < 2 || fields[0] is not ['#', not ' ', ..])
        {
            return true;
        }

        bool isBrokenCell = fields[0] is "#N/A" or [.., '!' or '?'];
        if (isBrokenCell || TraceFields.IsCall(fields[1]))
        {
            throw new BadFileException(
                path,
                parser.RawRow,
                $"{TraceFields.Quote(fields[0])} could be a field or a comment. "
                    + "Quote a key that starts with #, and put a space after a comment's #."
            );
        }

        return true;
    }

    // The first one outside quotes, since a key later in the line may hold any of them.
    private static char Separator(string path)
    {
        using StreamReader file = Open(path);
        char[] start = new char[Size.MiB];
        using var text = new StringReader(new string(start, 0, file.ReadBlock(start)));
        while (text.ReadLine()?.Trim() is { } line)
        {
            if (line is not ("" or ['#', ..]))
            {
                string unquoted = string.Concat(line.Split('"').Where((_, i) => i % 2 == 0));
                int place = unquoted.AsSpan().IndexOfAny(",;\t|");
                return place >= 0 ? unquoted[place] : ' ';
            }
        }

        return ',';
    }

    private static StreamReader Open(string path)
    {
        var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
        Stream text = Path.GetExtension(path).ToLowerInvariant() switch
        {
            ".gz" => new GZipStream(file, CompressionMode.Decompress),
            ".zst" or ".zstd" => new DecompressionStream(file, leaveOpen: false),
            _ => file,
        };
        return new StreamReader(text);
    }
}
