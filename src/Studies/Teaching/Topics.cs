using IndexSim.Core;

namespace IndexSim.Studies.Teaching;

/// <summary>The topics of a study's formulas, and the words that pick them.</summary>
public static class Topics
{
    /// <summary>Whether a formula's topic has a word in it. Every topic has the empty word.</summary>
    public static bool Has(Formula formula, string word) =>
        Plain(formula.Topic).Contains(Plain(word), StringComparison.Ordinal);

    /// <summary>Checks a word without simulating anything.</summary>
    /// <exception cref="InputException">No topic has the word.</exception>
    public static void Require(Study study, string word)
    {
        if (word.Length == 0)
        {
            return;
        }

        Formula[] formulas = [.. study.Cases.Where(one => one.Point == 0).SelectMany(one => Explainer.Unmeasured(one))];
        if (!formulas.Any(formula => Has(formula, word)))
        {
            string topics = string.Join("; ", formulas.Select(formula => formula.Topic).Distinct());
            throw new InputException(new Origin("--topic"), $"No topic has this word. They are: {topics}.");
        }
    }

    private static string Plain(string text) => Spelling.Plain(text).Replace("'", "", StringComparison.Ordinal);
}
