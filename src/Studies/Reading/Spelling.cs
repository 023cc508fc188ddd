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
        for (int i = NextLetter(a, 0), j = NextLetter(b, 0); ; i = NextLetter(a, i + 1), j = NextLetter(b, j + 1))
        {
            if (i == a.Length || j == b.Length || char.ToLowerInvariant(a[i]) != char.ToLowerInvariant(b[j]))
            {
                return i == a.Length && j == b.Length;
            }
        }
    }

    /// <summary>A sentence that suggests the nearest choice, or else lists them.</summary>
    public static string Suggest(string wrong, IEnumerable<string> choices)
    {
        string[] all = [.. choices.Distinct()];
        return Nearest(wrong, all) is { } nearest ? $"Did you mean \"{nearest}\"?"
            : all.Length <= 16 ? $"The choices are: {string.Join(", ", all)}."
            : "\"indexsim list\" shows the choices.";
    }

    internal static string? Nearest(string wrong, IEnumerable<string> choices)
    {
        string plain = Plain(Shorten(wrong));
        return choices
            .Select(choice => (Choice: choice, Distance: Levenshtein.Distance(plain, Plain(choice))))
            .Where(candidate =>
                candidate.Distance <= Math.Max(2, plain.Length / 4)
                || (plain.Length >= 3 && Plain(candidate.Choice).Contains(plain, StringComparison.Ordinal))
            )
            .OrderBy(candidate => candidate.Distance)
            .FirstOrDefault()
            .Choice;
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
