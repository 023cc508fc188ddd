using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>
/// One case's formulas beside its simulation. A case that could not run has none, and its result says why.
/// </summary>
public sealed record Explanation(CaseResult Result, IReadOnlyList<Formula> Formulas);
