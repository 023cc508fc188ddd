using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html;

/// <summary>Makes users' names fit a sentence or a chart.</summary>
internal static class Labels
{
    // Assumed to be as many as a sentence can list and still be read.
    private const int MostListed = 4;

    /// <summary>"a, b and c", or the first few and how many more.</summary>
    public static string List(IReadOnlyList<string> items, string last = "and")
    {
        string[] parts =
            items.Count > MostListed
                ? [.. items.Take(MostListed - 1), Figure.Count(items.Count - MostListed + 1, "other")]
                : [.. items];

        // A label of several parts has commas of its own.
        string comma = parts.Any(part => part.Contains(',', StringComparison.Ordinal)) ? "; " : ", ";
        return parts.Length < 2 ? string.Concat(parts) : $"{string.Join(comma, parts[..^1])} {last} {parts[^1]}";
    }

    /// <summary>Cuts the middle out, since long names tend to differ at their ends.</summary>
    public static string Shorten(string text, int most) =>
        text.Length <= most ? text : $"{text[..(most / 2)]}…{text[^((most - 1) / 2)..]}";
}
