using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>Plays one case out: loads the database, then warms up and measures each phase on it.</summary>
public sealed class Simulation
{
    private readonly Machine _machine;
    private readonly TimedRunner? _timed;
    private readonly WarmUp _warmUp;
    private readonly Action<string> _report;

    internal Simulation(Machine machine, Action<string> report)
    {
        _machine = machine;
        _report = report;
        _timed = machine.Spec.Mode == RunMode.Timed ? new TimedRunner(machine) : null;
        _warmUp = new WarmUp(machine, _timed);
    }

    /// <summary>Returns a result for each phase. If the case has to stop, the phases that did not finish say why.</summary>
    /// <param name="spec">The case.</param>
    /// <param name="report">Told each stage as it begins.</param>
    /// <param name="cancellation">Abandons the case.</param>
    public static IReadOnlyList<PhaseResult> Run(CaseSpec spec, Action<string>? report = null, CancellationToken cancellation = default)
    {
        report ??= _ => { };
        var results = new List<PhaseResult>();
        try
        {
            report("loading");
            var machine = new Machine(spec, cancellation);
            machine.Load();
            var simulation = new Simulation(machine, report);
            for (int number = 0; number < spec.Phases.Count; number++)
            {
                results.Add(simulation.RunPhase(number));
            }
        }
        catch (CaseStoppedException stop)
        {
            results.AddRange([.. spec.Phases.Skip(results.Count).Select(phase => new PhaseResult(phase.Name, stop.Status, [stop.Message]))]);
        }

        return results;
    }

    internal PhaseResult RunPhase(int number)
    {
        PhaseSpec spec = _machine.Spec.Phases[number];
        Scale scale = _machine.Spec.Scale;
        var phase = new PhaseState(_machine, spec, number);
        IRunner runner = _timed ?? (IRunner)new CountRunner(_machine);

        _report($"warming up {spec.Name}");
        if (spec.Warmup is { } count)
        {
            runner.Run(phase, scale.Shrink(count));
        }
        else
        {
            _warmUp.Run(phase);
        }

        _report($"measuring {spec.Name}");
        var recorder = new Recorder(_machine, phase, _timed);
        phase.Recorder = recorder;
        Duration start = _machine.Clock.Now;
        long operations = MeasuredOperations(phase);
        for (int slice = 1; slice <= Recorder.Slices; slice++)
        {
            if (_timed is not null && spec.Duration is { } duration)
            {
                _timed.RunUntil(phase, start + (scale.Shrink(duration) * ((double)slice / Recorder.Slices)));
            }
            else
            {
                runner.Run(phase, (operations * slice / Recorder.Slices) - recorder.Completed);
            }

            recorder.EndSlice();
        }

        PhaseResult result = new PhaseSummary(_machine, phase, recorder).Result();
        _timed?.StopClients();
        return result;
    }

    private long MeasuredOperations(PhaseState phase)
    {
        if (phase.Spec.Operations is not null || phase.Spec.Duration is not null)
        {
            return _machine.Spec.Scale.Shrink((long)phase.Spec.ExpectedOperations(_machine.Spec.Data));
        }

        // One operation a row, and more if that would see few flushes or checkpoints. A workload that adds or removes
        // rows is not drawn out, because it would then be measured on another database than the one described.
        double operations = _machine.Rows;
        if (phase.Profile.Overwrites > phase.Profile.Writes / 2)
        {
            double fourCycles = 4 * phase.WritesPerCycle / phase.Profile.Overwrites;

            // Compaction comes in waves that take about as long as rewriting every row.
            operations *= Math.Clamp(_machine.Spec.Engine.OverwritesToAge(_machine.Spec.Data) / 2 / phase.Profile.Overwrites, 1, 2);
            operations = Math.Max(Math.Max(operations, 20_000), Math.Min(fourCycles, Math.Min(20 * operations, 4_000_000)));
        }

        return (long)Math.Max(operations / phase.Profile.Effort, phase.Profile.Writes > 0 ? 1 : 10_000);
    }
}
