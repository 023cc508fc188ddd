using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

/// <summary>Plans a longer run for a candidate whose writes are still in memory or have yet to be merged.</summary>
internal static class Lengthening
{
    // As many cycles as a run of automatic length aims for.
    private const int Cycles = 4;

    // About a minute's work.
    private const double MostSimulatedCalls = 30e6;

    // With more new rows than this share, it would no longer be the database that was described.
    private const double MostGrowth = 0.1;

    // The clock lasts 250 years, and timers tick in an idle run too. This is assumed to be well within both limits.
    private const double MostSimulatedSeconds = 1e6;

    /// <summary>The phase to run next, or null if the last was long enough or none can be.</summary>
    public static PhaseSpec? After(PhaseResult last, CaseSpec spec)
    {
        if (last.Status != Status.Ok || last[Metric.WriteCycles] is not { } cycles || cycles >= 1)
        {
            return null;
        }

        PhaseSpec phase = spec.Phases[^1];
        double perCycle = last[Metric.OperationCount]!.Value / cycles;
        double whole = Math.Min(Cycles, Math.Floor(MostOperations(spec, phase.Workload) / perCycle));

        // A little is added, so that chance does not leave the last cycle unfinished.
        const double Margin = 1.05;
        return whole < 1 ? null : new PhaseSpec(phase.Name, phase.Workload, 0, (long)(Margin * whole * perCycle), null);
    }

    private static double MostOperations(CaseSpec spec, WorkloadSettings workload)
    {
        WorkloadProfile profile = workload.Profile();
        double byEffort = spec.Scale.Grow(MostSimulatedCalls) / profile.Effort;
        double byTime = spec.Scale.Grow(MostSimulatedSeconds) * workload.Rate!.Value;
        double byGrowth = MostGrowth * spec.Data.Rows / Math.Abs(profile.Inserts - profile.Deletes);
        return Math.Min(byEffort, Math.Min(byTime, byGrowth));
    }
}
