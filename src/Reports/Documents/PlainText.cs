namespace IndexSim.Reports.Documents;

/// <summary>What text needs before it is shown in a font of fixed width.</summary>
public static class PlainText
{
    /// <summary>The columns that tables are made to fit, which are those of a standard terminal.</summary>
    public const int Width = 80;

    /// <summary>
    /// Users' text with nothing in it that a terminal would obey: no control characters, and none that reverse the rest
    /// of a line.
    /// </summary>
    public static string Sanitise(string text) => string.Concat(text.Select(letter => IsObeyed(letter) ? ' ' : letter));

    /// <summary>Joins pieces with spaces into as few lines as will hold them, without breaking any.</summary>
    public static IReadOnlyList<string> Wrap(IEnumerable<string> pieces, int width)
    {
        List<string> lines = [];
        foreach (string piece in pieces)
        {
            if (lines.Count > 0 && lines[^1].Length + piece.Length < width)
            {
                lines[^1] += " " + piece;
            }
            else
            {
                lines.Add(piece);
            }
        }

        return lines;
    }

    private static bool IsObeyed(char letter) =>
        char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202E') or (>= '\u2066' and <= '\u2069');
}
