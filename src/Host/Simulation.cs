using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>Plays one case out: loads the database, then warms up and measures each phase on it.</summary>
public sealed class Simulation
{
    private readonly Action<string> _report;
    private readonly Lazy<(Machine Machine, TimedRunner? Timed, WarmUp WarmUp)> _parts;
    private int _phases;
    private CaseStoppedException? _stop;

    /// <summary>
    /// For running phases one at a time, each chosen after seeing the last. The first one loads the database.
    /// </summary>
    public Simulation(CaseSpec spec, Action<string>? report = null, CancellationToken cancellation = default)
        : this(
            () =>
            {
                report?.Invoke("loading");
                var machine = new Machine(spec, cancellation);
                machine.Load();
                return machine;
            },
            report ?? (_ => { })
        ) { }

    internal Simulation(Func<Machine> load, Action<string> report)
    {
        _report = report;
        _parts = new(() =>
        {
            Machine machine = load();
            TimedRunner? timed = machine.Spec.Mode == RunMode.Timed ? new TimedRunner(machine) : null;
            return (machine, timed, new WarmUp(machine, timed));
        });
    }

    /// <summary>
    /// Returns a result for each phase. If the case has to stop, the phases that did not finish say why.
    /// </summary>
    /// <param name="spec">The case.</param>
    /// <param name="report">Told each stage as it begins.</param>
    /// <param name="cancellation">Abandons the case.</param>
    public static IReadOnlyList<PhaseResult> Run(
        CaseSpec spec,
        Action<string>? report = null,
        CancellationToken cancellation = default
    ) => [.. spec.Phases.Select(new Simulation(spec, report, cancellation).Run)];

    /// <summary>Runs one more phase on the database as the last one left it.</summary>
    public PhaseResult Run(PhaseSpec phase)
    {
        try
        {
            if (_stop is null)
            {
                return Measure(phase);
            }
        }
        catch (CaseStoppedException stop)
        {
            _stop = stop;
        }

        return new PhaseResult(phase.Name, _stop.Status, [_stop.Message]);
    }

    private static long MeasuredOperations(Machine machine, PhaseState phase)
    {
        if (phase.Spec.Operations is not null || phase.Spec.Duration is not null)
        {
            return machine.Spec.Scale.Shrink((long)phase.Spec.ExpectedOperations(machine.Spec.Data));
        }

        // One operation a row, and more if that would see few flushes or checkpoints. A workload that adds or removes
        // rows is not drawn out, because it would then be measured on another database than the one described.
        double operations = machine.Rows;
        if (phase.Profile.Overwrites > phase.Profile.Writes / 2)
        {
            double fourCycles = 4 * phase.WritesPerCycle / phase.Profile.Overwrites;

            // Compaction comes in waves that take about as long as rewriting every row.
            operations *= Math.Clamp(
                machine.Spec.Engine.OverwritesToAge(machine.Spec.Data) / 2 / phase.Profile.Overwrites,
                1,
                2
            );
            operations = Math.Max(
                Math.Max(operations, 20_000),
                Math.Min(fourCycles, Math.Min(20 * operations, 4_000_000))
            );
        }

        return (long)
            Math.Max(
                operations / phase.Profile.Effort,
                phase.Profile.Writes > 0 ? 1 : Math.Min(10_000, 2e6 / phase.Profile.Effort)
            );
    }

    private PhaseResult Measure(PhaseSpec spec)
    {
        (Machine machine, TimedRunner? timed, WarmUp warmUp) = _parts.Value;
        Scale scale = machine.Spec.Scale;
        var phase = new PhaseState(machine, spec, _phases++);
        IRunner runner = timed ?? (IRunner)new CountRunner(machine);
        machine.Files.FillTo(spec.FillTo);
        _report($"warming up {spec.Name}");
        if (spec.Warmup is { } count)
        {
            runner.Run(phase, scale.Shrink(count));
        }
        else
        {
            // Its length differs from case to case, and what they measure should not.
            warmUp.Run(phase);
            phase.JumpStreamsTo("measurement");
        }

        _report($"measuring {spec.Name}");
        var recorder = new Recorder(machine, phase, timed);
        phase.Recorder = recorder;
        Duration start = machine.Clock.Now;
        long operations = MeasuredOperations(machine, phase);
        if (spec.Duration is { } length)
        {
            timed?.BeginTimed(phase, operations, scale.Shrink(length));
        }
        else
        {
            timed?.RequireTimeFor(phase, operations);
        }

        for (int slice = 1; slice <= Recorder.Slices; slice++)
        {
            if (timed is not null && spec.Duration is { } duration)
            {
                timed.RunUntil(phase, start + (scale.Shrink(duration) * ((double)slice / Recorder.Slices)));
            }
            else
            {
                runner.Run(phase, (operations * slice / Recorder.Slices) - recorder.Completed);
            }

            recorder.EndSlice();
        }

        PhaseResult result = new PhaseSummary(machine, phase, recorder).Result();
        timed?.StopClients();
        return result;
    }
}
