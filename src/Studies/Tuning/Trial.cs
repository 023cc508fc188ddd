using IndexSim.Host;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Tuning;

/// <summary>One setup, simulated and judged.</summary>
/// <param name="Setup">The options that were changed.</param>
/// <param name="Case">What was simulated.</param>
/// <param name="Phase">What it did.</param>
/// <param name="Value">The goal's figure, or null if it has none.</param>
/// <param name="Findings">Its figures beside the requirements.</param>
internal sealed record Trial(Setup Setup, Case Case, PhaseResult Phase, double? Value, IReadOnlyList<Finding> Findings)
{
    /// <summary>Assumed: a gain of less than this share may be chance, and is not worth a change.</summary>
    public const double Matters = 0.03;

    public bool Meets => RequirementCheck.FirstMiss(Findings) is null;

    /// <summary>
    /// Less is better, and a small difference is a share of the goal's figure. Any trial that meets the requirements
    /// has less than any that does not. It is infinite for one that cannot be proposed.
    /// </summary>
    public double Loss { get; init; } = double.PositiveInfinity;

    public bool Beats(Trial other) => Loss < other.Loss - Matters;
}
