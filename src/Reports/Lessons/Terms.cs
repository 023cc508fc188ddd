using System.Text.RegularExpressions;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Lessons;

/// <summary>A piece of a paragraph: plain words, code, or a term with its <paramref name="Meaning"/>.</summary>
public sealed record Phrase(string Text, bool IsCode = false, string? Meaning = null);

/// <summary>Finds the glossary's terms in prose.</summary>
public static partial class Terms
{
    private static readonly Dictionary<string, string> Meanings = Entry()
        .Matches(Glossary.Text)
        .ToDictionary(
            entry => entry.Groups[1].Value,
            entry => entry.Groups[2].Value.Replace("\n  ", " ", StringComparison.Ordinal),
            StringComparer.OrdinalIgnoreCase
        );

    // These are everyday words too, so they count only as the name of a column. After "it", a word is a verb.
    private static readonly string[] OnlyAsCode = ["space", "scale"];

    private static readonly string AnyTerm = string.Join('|', Meanings.Keys.Except(OnlyAsCode).Select(Regex.Escape));

    private static readonly Regex CodeOrTerm = new(
        $@"`(?<code>[^`]*)`|(?<!\b[Ii]t )\b(?<term>{AnyTerm})s?\b",
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant
    );

    /// <summary>The phrases of each paragraph. A term is explained only where it first appears.</summary>
    public static IReadOnlyList<IReadOnlyList<Phrase>> In(IEnumerable<string> paragraphs)
    {
        HashSet<string> seen = new(StringComparer.OrdinalIgnoreCase);
        return [.. paragraphs.Select(text => Phrases(text, seen))];
    }

    private static List<Phrase> Phrases(string text, HashSet<string> seen)
    {
        List<Phrase> phrases = [];
        int done = 0;
        foreach (Match match in CodeOrTerm.Matches(text))
        {
            bool isCode = match.Groups["code"].Success;
            string word = match.Groups[isCode ? "code" : "term"].Value;
            phrases.Add(new Phrase(text[done..match.Index]));
            phrases.Add(
                new Phrase(
                    isCode ? word : match.Value,
                    isCode,
                    seen.Add(word) ? Meanings.GetValueOrDefault(word) : null
                )
            );
            done = match.Index + match.Length;
        }

        return [.. phrases, new Phrase(text[done..])];
    }

    [GeneratedRegex(@"^- \*\*(.+?)\*\*: (.*(?:\n  .*)*)", RegexOptions.Multiline)]
    private static partial Regex Entry();
}
