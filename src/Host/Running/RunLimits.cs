using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Stops a timed run that would overflow the clock, fill the simulator's memory or take days. A scenario's plan is
/// checked before it runs, but how much happens in a stated time is known only once it does.
/// </summary>
internal sealed class RunLimits(Machine machine)
{
    /// <summary>
    /// Index entries in one case's miniature. Each takes 16 to 100 bytes of the simulator's own memory.
    /// </summary>
    public const double Entries = 100e6;

    /// <summary>Operations in one case's miniature: most of a day's work.</summary>
    public const double Operations = 50e9;

    // Timers fire whether or not there is work, so a nearly idle run may be all ticks. This many take a minute or more.
    private const double IdleTicks = 2e9;

    // The clock counts nanoseconds in 64 bits, which lasts 292 years.
    private const int Years = 250;

    // A pace is judged over this much work, which takes a few seconds.
    private const double PaceEffort = 4e6;

    // A pace may still change, so only a run that is this many times past a limit is stopped before it gets there.
    private const double SafetyMargin = 4;

    private readonly double _ticksPerSecond = machine.Background.Timers.Sum(timer => 1 / timer.Period.Seconds);
    private (Duration Time, long Completed, long Rows) _mark;

    /// <summary>The number of completed operations at which <see cref="CheckPace"/> is next due.</summary>
    public long NextCheck { get; private set; } = long.MaxValue;

    public void RequireTimeFor(double seconds, long operationsByThen)
    {
        double end = machine.Clock.Now.Seconds + seconds;
        bool overflowsClock = end > Years * Duration.Year.Seconds;
        bool isMostlyTicks = end * _ticksPerSecond > IdleTicks + operationsByThen;
        if (overflowsClock || isMostlyTicks)
        {
            throw Past(
                $"{Years} simulated years, or of {IdleTicks:N0} ticks of the engine's timers beyond one an operation",
                "Raise workload.rate, shorten the run, lengthen the engine's intervals, or use count mode."
            );
        }
    }

    public void WatchPace(PhaseState phase, long completed)
    {
        _mark = (machine.Clock.Now, completed, machine.Dataset.LiveRows);
        NextCheck = completed + (long)Math.Ceiling(PaceEffort / phase.Profile.Effort);
    }

    /// <summary>Carries the pace since the last call on to the end of the phase.</summary>
    public void CheckPace(PhaseState phase, long completed, Duration end)
    {
        double spansLeft = (end - machine.Clock.Now) / (machine.Clock.Now - _mark.Time);
        double rows = machine.Dataset.LiveRows;
        double rowsLeft = spansLeft * Math.Max(0, rows - _mark.Rows);

        // Puts into an empty database soon stop adding rows. Inserts never do.
        double expectedRows = phase.Profile.Inserts > 0 ? rows + (rowsLeft / SafetyMargin) : rows;
        double entries = expectedRows * machine.Spec.Data.Entries / machine.Spec.Data.Rows;
        double effortLeft = spansLeft * (completed - _mark.Completed) * phase.Profile.Effort;
        if (entries > Entries || effortLeft > SafetyMargin * Operations)
        {
            throw Past(
                $"{Entries:N0} simulated entries or {Operations:N0} operations, at the pace that it reached",
                "Raise run.scale, or shorten the run."
            );
        }

        WatchPace(phase, completed);
    }

    private static CaseStoppedException Past(FormattableString limit, string advice) =>
        new(Status.Unsupported, $"The run is past the limit of {FormattableString.Invariant(limit)}. {advice}");
}
