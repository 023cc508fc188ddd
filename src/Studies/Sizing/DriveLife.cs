using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

public static class DriveLife
{
    /// <summary>
    /// The years until the drives reach their rated endurance or wear their flash out, whichever comes first.
    /// It is null if they have no rating, or nothing was written.
    /// </summary>
    public static double? Years(PhaseResult phase) =>
        phase[IsLimitedByFlash(phase) ? Metric.NandLifeYears : Metric.LifeYears];

    /// <summary>Whether the flash wears out before the rating is reached.</summary>
    public static bool IsLimitedByFlash(PhaseResult phase) => phase[Metric.NandLifeYears] < phase[Metric.LifeYears];
}
