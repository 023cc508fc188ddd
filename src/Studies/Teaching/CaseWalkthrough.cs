using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Teaching;

/// <summary>A picture of each split, flush, merge and pass of GC in one tiny case, with when it happened.</summary>
public sealed record CaseWalkthrough(Case Case, IReadOnlyList<(string When, Picture Picture)> Steps)
{
    // Every picture draws every key, and this many fill a screen.
    private const int MostRows = 500;

    // Enough to write each of the most rows four times.
    private const int MostOperations = 2000;

    // Assumed to be more than anyone reads through.
    private const int MostCases = 20;

    /// <summary>Walks through each case of a study.</summary>
    /// <exception cref="InputException">The study is too large to draw.</exception>
    public static IReadOnlyList<CaseWalkthrough> Run(Study study, CancellationToken cancellation = default)
    {
        using var culture = new InvariantCulture();
        if (study.Cases.Count > MostCases || study.Cases.Any(one => IsTooLarge(one.Spec)))
        {
            throw new InputException(
                new Origin("--steps"),
                $"This draws every key, so it takes {MostRows} rows, "
                    + $"{MostOperations} operations and {MostCases} cases at most. Start from \"indexsim new steps\"."
            );
        }

        return [.. study.Cases.Select(one => new CaseWalkthrough(one, Walkthrough.Run(one.Spec, cancellation)))];
    }

    private static bool IsTooLarge(CaseSpec spec) =>
        spec.Data.Rows > MostRows || spec.Phases.Sum(phase => Walkthrough.Operations(spec, phase)) > MostOperations;
}
