using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>Says what limited a phase, and how far its figures can be trusted.</summary>
internal sealed class Diagnosis
{
    // A resource this busy is taken to be what limits throughput.
    private const double Saturated = 0.85;

    // A figure that moves by this share between the halves of a run is not steady.
    private const double Drifting = 0.1;

    private readonly Machine _machine;
    private readonly PhaseState _phase;
    private readonly Recorder _recorder;

    public Diagnosis(Machine machine, PhaseState phase, Recorder recorder)
    {
        _machine = machine;
        _phase = phase;
        _recorder = recorder;
        List<Snapshot> snapshots = recorder.Snapshots;
        Snapshot first = snapshots[0];
        Snapshot last = snapshots[^1];
        Duration elapsed = last.Time - first.Time;
        StallShare = (last.Held - first.Held) / elapsed;
        Utilisation =
        [
            .. recorder
                .Resources.Select(
                    (named, i) =>
                        (named.Name, Share: Math.Min(1, recorder.BusyTime(i) / elapsed / named.Resource.Servers))
                )
                .GroupBy(use => use.Name, (name, members) => (name, members.Average(use => use.Share))),
        ];

        // A backlog that a stall left is worked off again. Under overload it is large, and grows through both halves of
        // the run.
        Duration midway = snapshots[snapshots.Count / 2].Lag;
        IsOverloaded =
            last.Lag > midway
            && midway > first.Lag
            && last.Lag - first.Lag > elapsed * 0.01
            && last.Lag.Seconds * phase.Spec.Workload.Rate > 100;

        Batches = new Dictionary<string, BatchMeans>
        {
            ["throughput"] = new(snapshots, s => s.Completed, s => s.Time.Seconds),
            ["readsPerOp"] = new(snapshots, s => s.Misses, s => s.Total[Counter.Operations]),
            ["writeAmp"] = new(snapshots, s => s.Total.DataBytesWritten, s => s.Total[Counter.BytesPut]),
            ["flashAmp"] = new(snapshots, s => s.Programmed ?? 0, s => s.Stored),
        };
    }

    public double StallShare { get; }

    public IReadOnlyList<(string Resource, double Share)> Utilisation { get; }

    public bool IsOverloaded { get; }

    public IReadOnlyDictionary<string, BatchMeans> Batches { get; }

    /// <summary>
    /// Saturated hardware; else the background threads that writes are waiting for; else nothing is saturated, and the
    /// limit is how much is asked of the system.
    /// </summary>
    public string Bottleneck
    {
        get
        {
            int hardware = _machine.Hardware.DistinctBy(named => named.Name).Count();
            (string Resource, double Share) busiest = Utilisation.Take(hardware).MaxBy(use => use.Share);
            return busiest.Share >= Saturated ? busiest.Resource
                : StallShare > 1 - Saturated && Utilisation.Count > hardware
                    ? Utilisation.Skip(hardware).MaxBy(use => use.Share).Resource
                : _phase.Spec.Workload.Rate is null || IsOverloaded ? "clients"
                : "rate";
        }
    }

    public IEnumerable<string> Warnings()
    {
        if (IsOverloaded)
        {
            yield return FormattableString.Invariant($"{_phase.Spec.Workload.Rate:N0} arrivals a second cannot be ")
                + FormattableString.Invariant($"sustained: the queue keeps growing. The limit is: {Bottleneck}.");
        }

        Tally total = _recorder.Snapshots[^1].Total;
        double cycles = total[Counter.BytesPut] / _machine.Store.WriteCycle;
        if (cycles is > 0 and < 1)
        {
            yield return FormattableString.Invariant($"The run wrote only {cycles:0%} of one cycle of the engine's ")
                + "background work, so write amplification is rough. Run for longer.";
        }
        else
        {
            string[] drifts =
            [
                .. Batches
                    .Where(figure => Math.Abs(figure.Value.Drift) > Drifting)
                    .Select(figure => FormattableString.Invariant($"{figure.Key} {figure.Value.Drift:+0%;-0%}")),
            ];
            if (drifts.Length > 0)
            {
                yield return $"Not steady: from the first half of the run to the second, {string.Join(", ", drifts)}.";
            }
        }

        if (_machine.Spec.Scale != Scale.Full && StallShare > 0.001 && !IsOverloaded)
        {
            yield return "Writes stalled. A miniature's stalls are shorter and more frequent, "
                + "so write latency percentiles do not hold"
                + (StallShare > 0.5 ? ", and with so many, throughput and amplification can be 10% to 30% off." : ".");
        }

        if (_machine.Spec.Mode == RunMode.Timed && _recorder.Completed < 1000)
        {
            yield return $"Only {_recorder.Completed} operations were simulated, so the figures are rough. "
                + "Run for longer, or lower run.scale.";
        }
    }
}
