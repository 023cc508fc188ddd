using IndexSim.Core;
using IndexSim.Host.Measuring;
using IndexSim.Host.Running;
using IndexSim.Host.Warming;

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
        : this(() => Load(spec, report, cancellation), report ?? (_ => { })) { }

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

    /// <summary>Runs these phases in turn, and returns the last one's result. The others only prepare for it.</summary>
    internal PhaseResult RunThrough(IEnumerable<PhaseSpec> phases) => phases.Select(Run).ToList()[^1];

    private static Machine Load(CaseSpec spec, Action<string>? report, CancellationToken cancellation)
    {
        report?.Invoke("loading");
        var machine = new Machine(spec, cancellation);
        machine.Load();
        return machine;
    }

    private static long MeasuredOperations(Machine machine, PhaseState phase)
    {
        // Reads change nothing, so even a small table gets this many, which is assumed to be enough for percentiles.
        const double FewestReads = 10_000;

        // Long scans get fewer, so that they take no more work than this many gets. The value is assumed.
        const double MostReadEffort = 2e6;

        if (phase.Spec.Operations is not null || phase.Spec.Duration is not null)
        {
            return machine.Spec.Scale.Shrink((long)phase.Spec.ExpectedOperations(machine.Spec.Data));
        }

        // One operation a row, and more if that would see few flushes or checkpoints. A workload that adds or removes
        // rows is not drawn out, because it would then be measured on another database than the one described.
        WorkloadProfile profile = phase.Profile;
        bool mostlyOverwrites = profile.Overwrites > profile.Writes / 2;
        double operations = mostlyOverwrites ? OperationsToCoverWriteCycles(machine, phase) : machine.Rows;
        double fewest = profile.Writes > 0 ? 1 : Math.Min(FewestReads, MostReadEffort / profile.Effort);
        return (long)Math.Max(operations / profile.Effort, fewest);
    }

    private static double OperationsToCoverWriteCycles(Machine machine, PhaseState phase)
    {
        // This many flushes or checkpoints are assumed to average out.
        const int Cycles = 4;

        // Even a small table gets this many operations. The value is assumed.
        const double Fewest = 20_000;

        // Waiting for the cycles may make the run this many times as long. The value is assumed.
        const double MostStretch = 20;

        // It may not take the run past this many operations. The value is assumed.
        const double MostForCycles = 4_000_000;

        // Compaction comes in waves that take about as long as rewriting every row.
        double overwrites = phase.Profile.Overwrites;
        double wavePerRow = machine.Spec.Engine.OverwritesToAge(machine.Spec.Data) / 2 / overwrites;
        double forWave = machine.Rows * Math.Clamp(wavePerRow, 1, 2);

        double forCycles = Cycles * phase.WritesPerCycle / overwrites;
        double affordable = Math.Min(MostStretch * forWave, MostForCycles);
        return Math.Max(Math.Max(forWave, Fewest), Math.Min(forCycles, affordable));
    }

    private static void RunSlices(Machine machine, PhaseState phase, IRunner runner, Recorder recorder)
    {
        long operations = MeasuredOperations(machine, phase);
        var timed = runner as TimedRunner;
        if (timed is not null && phase.Spec.Duration is { } duration)
        {
            Duration start = machine.Clock.Now;
            Duration length = machine.Spec.Scale.Shrink(duration);
            timed.BeginTimed(phase, operations, length);
            for (int slice = 1; slice <= Recorder.Slices; slice++)
            {
                double share = (double)slice / Recorder.Slices;
                timed.RunUntil(phase, start + (length * share));
                recorder.EndSlice();
            }

            return;
        }

        timed?.RequireTimeFor(phase, operations);
        for (int slice = 1; slice <= Recorder.Slices; slice++)
        {
            long due = operations * slice / Recorder.Slices;
            runner.Run(phase, due - recorder.Completed);
            recorder.EndSlice();
        }
    }

    private PhaseResult Measure(PhaseSpec spec)
    {
        (Machine machine, TimedRunner? timed, WarmUp warmUp) = _parts.Value;
        var phase = new PhaseState(machine, spec, _phases++);
        IRunner runner = timed ?? (IRunner)new CountRunner(machine);
        machine.Files.FillTo(spec.FillTo);
        _report($"warming up {spec.Name}");
        if (spec.Warmup is { } count)
        {
            runner.Run(phase, machine.Spec.Scale.Shrink(count));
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
        RunSlices(machine, phase, runner, recorder);
        recorder.Finish();
        PhaseResult result = new PhaseSummary(machine, phase, recorder).Result();
        timed?.StopClients();
        return result;
    }
}
