using System.Text;
using IndexSim.Core;
using IndexSim.Core.Workloads;

namespace IndexSim.Studies;

/// <summary>Reads a small text file that a user named.</summary>
public static class InputFile
{
    /// <summary>Assumed to be far more than any scenario or configuration file needs.</summary>
    public const int LargestSize = 8 * Size.MiB;

    // Unicode never gives this code to a character, whereas a file may well hold the usual replacement, U+FFFD.
    private const char BadByte = '\uFFFF';

    private static readonly Encoding Utf8 = Encoding.GetEncoding(
        "utf-8",
        EncoderFallback.ReplacementFallback,
        new DecoderReplacementFallback($"{BadByte}")
    );

    public static string Read(string path) => Read(path, LargestSize);

    /// <summary>
    /// If the file is larger than <paramref name="largest"/>, <paramref name="raise"/> sees its start and gives the
    /// limit that applies.
    /// </summary>
    internal static string Read(string path, int largest, Func<string, int>? raise = null)
    {
        try
        {
            if (FilesRead.Refusal(path) is { } refusal)
            {
                throw new InputException(new Origin(path), refusal);
            }

            if (Directory.Exists(path))
            {
                throw new InputException(new Origin(path), "This is a folder. Name a file in it.");
            }

            // A pipe has no length, so the limit is on what is read.
            using var reader = new StreamReader(path, Utf8);
            FilesRead.Add(path);
            var text = new StringBuilder();
            char[] block = new char[64 * Size.KiB];
            while (text.Length <= largest)
            {
                int length = reader.ReadBlock(block);
                if (length == 0)
                {
                    char mark = reader.CurrentEncoding is UTF8Encoding ? BadByte : '\uFFFD';
                    return RequireDecoded(text.ToString(), mark, path);
                }

                text.Append(block, 0, length);
                if (text.Length > largest && raise is not null)
                {
                    largest = raise(text.ToString());
                    raise = null;
                }
            }

            throw new InputException(new Origin(path), $"The file is larger than the limit of {Size.Text(largest)}.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new InputException(
                new Origin(path),
                error is FileNotFoundException or DirectoryNotFoundException ? "There is no such file." : error.Message
            );
        }
    }

    // A line that is only a comment can do no harm, and a binary file is better named as that by the caller.
    private static string RequireDecoded(string text, char mark, string path)
    {
        if (!text.Contains(mark, StringComparison.Ordinal) || text.Contains('\0', StringComparison.Ordinal))
        {
            return text;
        }

        foreach ((int i, string line) in text.ReplaceLineEndings("\n").Split('\n').Index())
        {
            bool isComment = line.TrimStart() is ['#' or ';', ..] or ['/', '/', ..];
            if (!isComment && line.Contains(mark, StringComparison.Ordinal))
            {
                throw new InputException(
                    new Origin(path, i + 1),
                    "This line is not valid UTF-8 or UTF-16, so the file may be in an older encoding such as "
                        + "Windows-1252. Save it as UTF-8."
                );
            }
        }

        return text;
    }
}
