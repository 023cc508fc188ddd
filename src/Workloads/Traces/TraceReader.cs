using System.Globalization;
using CsvHelper;
using CsvHelper.Configuration;
using ICSharpCode.SharpZipLib;
using ICSharpCode.SharpZipLib.GZip;
using IndexSim.Core;
using IndexSim.Core.Workloads;
using ZstdSharp;

namespace IndexSim.Workloads.Traces;

/// <summary>Streams a trace's operations. Its first row, after any title, decides the separator and format.</summary>
internal static class TraceReader
{
    // Far more than any key: it stops a file that is not text from being read as one field.
    private const int LongestField = 32 * Size.MiB;

    /// <param name="path">The file.</param>
    /// <param name="note">Is told of what was left out, and of how anything doubtful was read.</param>
    /// <exception cref="BadFileException">A line, or the file, cannot be read.</exception>
    public static IEnumerable<TraceLine> Read(string path, Action<string>? note = null)
    {
        using IEnumerator<TraceLine> lines = Parse(path, note ?? (_ => { })).GetEnumerator();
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
        catch (Exception error) when (error is SharpZipBaseException or ZstdException or EndOfStreamException)
        {
            throw new BadFileException(
                path,
                0,
                $"The trace cannot be read, because the compressed file is cut short or damaged ({error.Message})."
            );
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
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

    private static IEnumerable<TraceLine> Parse(string path, Action<string> note)
    {
        TraceStart start = FindStart(path);
        if (start.Title is { } title)
        {
            note($"The trace's lines above line {start.Line} are skipped as a title: {TraceFields.Quote(title)}.");
        }

        Func<int, string[], TraceLine>? read = null;
        foreach ((int number, string[] fields) in Rows(path, start))
        {
            TraceLine line;
            try
            {
                if (read is null)
                {
                    (read, bool hasHeader) = DetectFormat(fields, note);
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

    private static (Func<int, string[], TraceLine> Read, bool HasHeader) DetectFormat(
        string[] firstRow,
        Action<string> note
    )
    {
        if (ToolFormats.IsTwitter(firstRow))
        {
            return (ToolFormats.ReadTwitter, false);
        }

        if (ToolFormats.IsRocksDb(firstRow))
        {
            return (ToolFormats.ReadRocksDb, false);
        }

        var layout = new CsvLayout(firstRow, note);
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

    private static IEnumerable<(int Number, string[] Fields)> Rows(string path, TraceStart start)
    {
        char separator = start.Separator;
        using StreamReader file = Open(path);

        // A title is free text, whose quotes need not match.
        int skipped = start.Title is null ? 0 : start.Line - 1;
        for (int i = 0; i < skipped; i++)
        {
            file.ReadLine();
        }

        using var parser = new CsvParser(
            file,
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
            int number = skipped + parser.RawRow;
            int swallowed = fields.Sum(field => field.AsSpan().Count('\n'));
            if (swallowed > 0)
            {
                throw new BadFileException(path, Math.Max(1, number - swallowed), "A quote is not closed on its line.");
            }

            // Excel's "sep=;" line has named the separator already.
            bool namesSeparator = fields is ["sep=", ""];
            if (
                namesSeparator
                || Array.TrueForAll(fields, string.IsNullOrWhiteSpace)
                || IsComment(path, number, parser.RawRecord, fields)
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

            yield return (number, trimmed);
        }
    }

    // A key may start with # too, and so does what a spreadsheet writes for a broken cell. Neither may be dropped in
    // silence.
    private static bool IsComment(string path, int number, string text, string[] fields)
    {
        if (!text.AsSpan().TrimStart().StartsWith('#'))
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
                number,
                $"{TraceFields.Quote(fields[0])} could be a field or a comment. "
                    + "Quote a key that starts with #, and put a space after a comment's #."
            );
        }

        return true;
    }

    private static TraceStart FindStart(string path)
    {
        using StreamReader file = Open(path);
        char[] head = new char[Size.MiB];
        return TraceStart.Of(new string(head, 0, file.ReadBlock(head)));
    }

    private static StreamReader Open(string path)
    {
        if (FilesRead.Refusal(path) is { } refusal)
        {
            throw new BadFileException(path, 0, refusal);
        }

        var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
        Stream text = Path.GetExtension(path).ToLowerInvariant() switch
        {
            // .NET's own GZipStream takes a cut file for a whole one, unless the whole process is set up otherwise.
            ".gz" => new GZipInputStream(file),
            ".zst" or ".zstd" => new DecompressionStream(file, leaveOpen: false),
            _ => file,
        };
        return new StreamReader(text);
    }
}
