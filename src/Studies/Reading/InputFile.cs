using System.Text;
using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>Reads a small text file that a user named.</summary>
public static class InputFile
{
    /// <summary>Assumed to be far more than any scenario or configuration file needs.</summary>
    public const int LargestSize = 8 * Size.MiB;

    public static string Read(string path) => Read(path, LargestSize);

    /// <summary>
    /// If the file is larger than <paramref name="largest"/>, <paramref name="raise"/> sees its start and gives the
    /// limit that applies.
    /// </summary>
    internal static string Read(string path, int largest, Func<string, int>? raise = null)
    {
        try
        {
            if (Directory.Exists(path))
            {
                throw new InputException(new Origin(path), "This is a folder. Name a file in it.");
            }

            // A pipe has no length, so the limit is on what is read.
            using var reader = new StreamReader(path);
            var text = new StringBuilder();
            char[] block = new char[64 * Size.KiB];
            while (text.Length <= largest)
            {
                int length = reader.ReadBlock(block);
                if (length == 0)
                {
                    return text.ToString();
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
}
