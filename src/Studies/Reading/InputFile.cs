using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>Reads a small text file that a user named.</summary>
public static class InputFile
{
    public const int LargestSize = 8 * Size.MiB;

    public static string Read(string path)
    {
        try
        {
            if (Directory.Exists(path))
            {
                throw new InputException(new Origin(path), "This is a folder. Name a file in it.");
            }

            // A pipe has no length, so the limit is on what is read.
            using var reader = new StreamReader(path);
            char[] text = GC.AllocateUninitializedArray<char>(LargestSize + 1);
            int length = reader.ReadBlock(text);
            return length <= LargestSize ? new string(text, 0, length)
                : throw new InputException(new Origin(path), $"The file is larger than the limit of {Size.Text(LargestSize)}.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new InputException(new Origin(path), error is FileNotFoundException or DirectoryNotFoundException ? "There is no such file." : error.Message);
        }
    }
}
