using IndexSim.Core;
using IndexSim.Host;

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

        Formula[] formulas = [.. study.Cases.Where(one => one.Point == 0).SelectMany(one => Unmeasured(one.Spec))];
        if (!formulas.Any(formula => Has(formula, word)))
        {
            string topics = string.Join("; ", formulas.Select(formula => formula.Topic).Distinct());
            throw new InputException(new Origin("--topic"), $"No topic has this word. They are: {topics}.");
        }
    }

    // Only their topics are read, and those depend on no figure.
    private static IEnumerable<Formula> Unmeasured(CaseSpec spec) =>
        Explainer.Formulas(spec, new Dictionary<string, double>(), [], streamCost: _ => 1);

    private static string Plain(string text) => Spelling.Plain(text).Replace("'", "", StringComparison.Ordinal);
}
