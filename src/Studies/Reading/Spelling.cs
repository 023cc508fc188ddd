using Fastenshtein;

namespace IndexSim.Studies;

/// <summary>Names match whatever their case, dashes or underscores, and a near miss gets a suggestion.</summary>
public static class Spelling
{
    public static string Plain(string name) =>
        name.Replace("-", null).Replace("_", null).Replace(" ", null).ToLowerInvariant();

    // Binding a long sweep compares millions of names, so this makes no strings.
    public static bool Same(string a, string b)
    {
        int i = NextLetter(a, 0);
        int j = NextLetter(b, 0);
        while (i < a.Length && j < b.Length && char.ToLowerInvariant(a[i]) == char.ToLowerInvariant(b[j]))
        {
            i = NextLetter(a, i + 1);
            j = NextLetter(b, j + 1);
        }

        return i == a.Length && j == b.Length;
    }

    /// <summary>A sentence that suggests the nearest choice, or else lists them.</summary>
    public static string Suggest(string wrong, IEnumerable<string> choices)
    {
        string[] all = [.. choices.Distinct()];
        if (Nearest(wrong, all) is { } nearest)
        {
            return $"Did you mean \"{nearest}\"?";
        }

        // About two lines of names.
        const int MostListed = 16;
        return all.Length <= MostListed
            ? $"The choices are: {string.Join(", ", all)}."
            : "\"indexsim list\" shows the choices.";
    }

    internal static string? Nearest(string wrong, IEnumerable<string> choices)
    {
        string plain = Plain(Shorten(wrong));
        int Distance(string choice) => Levenshtein.Distance(plain, Plain(choice));
        bool IsTypo(string choice) => Distance(choice) <= Math.Max(2, plain.Length / 4);
        bool IsPart(string choice) => plain.Length >= 3 && Plain(choice).Contains(plain, StringComparison.Ordinal);
        return choices.Where(choice => IsTypo(choice) || IsPart(choice)).MinBy(Distance);
    }

    public static string Shorten(string text) => text.Length <= 60 ? text : text[..57] + "...";

    private static int NextLetter(string name, int from)
    {
        while (from < name.Length && name[from] is '-' or '_' or ' ')
        {
            from++;
        }

        return from;
    }
}
