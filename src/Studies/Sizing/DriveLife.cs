using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

public static class DriveLife
{
    /// <summary>
    /// The years until the drives reach their rated endurance or wear their flash out, whichever comes first.
    /// What they have worn already is taken off. It is null if they have no rating, or nothing was written.
    /// </summary>
    public static double? Years(PhaseResult phase) =>
        WhenNew(phase) * ((phase[Metric.YearsLeft] / phase[Metric.LifeYears]) ?? 1);

    /// <summary>The same for a candidate, at its mean wear over a period in which it grows.</summary>
    public static double? Years(CaseResult candidate) => Years(candidate.Phase) / (candidate.Sizing?.MeanWear ?? 1);

    /// <summary>Whether the flash wears out before the rating is reached.</summary>
    public static bool IsLimitedByFlash(PhaseResult phase) => phase[Metric.NandLifeYears] < phase[Metric.LifeYears];

    internal static double? WhenNew(PhaseResult phase) =>
        phase[IsLimitedByFlash(phase) ? Metric.NandLifeYears : Metric.LifeYears];
}
