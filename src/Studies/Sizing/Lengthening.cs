using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

/// <summary>Plans a longer run for a candidate whose writes are still in memory or have yet to be merged.</summary>
/// <param name="FewestCycles">A run with this many cycles of background work is long enough.</param>
/// <param name="MostCalls">The most calls that the longer run may simulate.</param>
/// <param name="MostGrowth">With more new rows than this share, it would no longer be the same database.</param>
internal sealed record Lengthening(double FewestCycles, double MostCalls, double MostGrowth)
{
    // As many cycles as a run of automatic length aims for.
    private const int Cycles = 4;

    // The clock lasts 250 years, and timers tick in an idle run too. This is assumed to be well within both limits.
    private const double MostSimulatedSeconds = 1e6;

    /// <summary>For judging the drives' life, which may take about a minute's work.</summary>
    public static Lengthening ForLife { get; } = new(FewestCycles: 1, MostCalls: 30e6, MostGrowth: 0.1);

    /// <summary>The phase to run next, or null if the last was long enough or none can be.</summary>
    public PhaseSpec? After(PhaseResult last, CaseSpec spec)
    {
        if (last.Status != Status.Ok || last[Metric.WriteCycles] is not { } cycles || cycles >= FewestCycles)
        {
            return null;
        }

        PhaseSpec phase = spec.Phases[^1];
        double perCycle = last[Metric.OperationCount]!.Value / cycles;
        double whole = Math.Min(Cycles, Math.Floor(MostOperations(spec, phase.Workload) / perCycle));

        // A little is added, so that chance does not leave the last cycle unfinished.
        const double Margin = 1.05;
        return whole < FewestCycles
            ? null
            : new PhaseSpec(phase.Name, phase.Workload, 0, (long)(Margin * whole * perCycle), null);
    }

    private double MostOperations(CaseSpec spec, WorkloadSettings workload)
    {
        WorkloadProfile profile = workload.Profile();
        double byEffort = spec.Scale.Grow(MostCalls) / profile.Effort;
        double byTime = spec.Scale.Grow(MostSimulatedSeconds) * workload.Rate ?? double.PositiveInfinity;
        double byGrowth = MostGrowth * spec.Data.Rows / Math.Abs(profile.Inserts - profile.Deletes);
        return Math.Min(byEffort, Math.Min(byTime, byGrowth));
    }
}
