using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>Says what limited a phase, and how far its figures can be trusted.</summary>
internal sealed class Diagnosis
{
    // A resource this busy is taken to be what limits throughput.
    private const double Saturated = 0.85;

    // A figure that moves by this share between the halves of a run is not steady.
    private const double Drifting = 0.1;

    // A share of time in stalls below which they are assumed not to reach the p99.
    private const double NegligibleStalls = 0.001;

    // With fewer, under ten operations lie beyond the p99.
    private const int FewestOperations = 1000;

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
        Utilisation = BusyShares(recorder, elapsed);
        IsOverloaded = HasGrowingBacklog(snapshots, phase.Spec.Workload.Rate);
        Batches = new Dictionary<Metric, BatchMeans>
        {
            [Metric.Throughput] = new(snapshots, s => s.Completed, s => s.Time.Seconds),
            [Metric.ReadsPerOp] = new(snapshots, s => s.Misses, s => s.Total[Counter.Operations]),
            [Metric.WriteAmp] = new(snapshots, s => s.Total.DataBytesWritten, s => s.Total[Counter.BytesPut]),
            [Metric.FlashAmp] = new(snapshots, s => s.Programmed ?? 0, s => s.Stored),
        };
    }

    public double StallShare { get; }

    public IReadOnlyList<(string Resource, double Share)> Utilisation { get; }

    public bool IsOverloaded { get; }

    public IReadOnlyDictionary<Metric, BatchMeans> Batches { get; }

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
            if (busiest.Share >= Saturated)
            {
                return busiest.Resource;
            }

            if (StallShare > 1 - Saturated && Utilisation.Count > hardware)
            {
                return Utilisation.Skip(hardware).MaxBy(use => use.Share).Resource;
            }

            return _phase.Spec.Workload.Rate is null || IsOverloaded ? "clients" : "rate";
        }
    }

    public IEnumerable<string> Warnings()
    {
        if (IsOverloaded)
        {
            yield return FormattableString.Invariant($"{_phase.Spec.Workload.Rate:N0} arrivals a second cannot be ")
                + FormattableString.Invariant($"sustained: the queue keeps growing. The limit is: {Bottleneck}.");
        }

        if (SteadinessWarning() is { } unsteady)
        {
            yield return unsteady;
        }

        if (_machine.Spec.Scale != Scale.Full && StallShare > NegligibleStalls && !IsOverloaded)
        {
            yield return "Writes stalled. A miniature's stalls are shorter and more frequent, "
                + "so write latency percentiles do not hold"
                + (StallShare > 0.5 ? ", and with so many, throughput and amplification can be 10% to 30% off." : ".");
        }

        if (_machine.Spec.Mode == RunMode.Timed && _recorder.Completed < FewestOperations)
        {
            yield return $"Only {_recorder.Completed} operations were simulated, so the figures are rough. "
                + "Run for longer, or lower run.scale.";
        }
    }

    // The members of an array share their resources' names, and count as their mean.
    private static (string Resource, double Share)[] BusyShares(Recorder recorder, Duration elapsed)
    {
        List<(string Name, double Share)> uses = [];
        foreach ((int i, (string name, Resource resource)) in recorder.Resources.Index())
        {
            uses.Add((name, Math.Min(1, recorder.BusyTime(i) / elapsed / resource.Servers)));
        }

        return [.. uses.GroupBy(use => use.Name, (name, members) => (name, members.Average(use => use.Share)))];
    }

    // A backlog that a stall left is worked off again. Under overload it is large, and grows through both halves of
    // the run.
    private static bool HasGrowingBacklog(List<Snapshot> snapshots, double? rate)
    {
        // Both bounds are assumed to be past what the chance of Poisson arrivals leaves.
        const double LeastGrowthShare = 0.01;
        const int FewestWaiting = 100;

        Snapshot first = snapshots[0];
        Snapshot midway = snapshots[snapshots.Count / 2];
        Snapshot last = snapshots[^1];
        bool growsThroughout = last.Lag > midway.Lag && midway.Lag > first.Lag;
        bool growsFast = last.Lag - first.Lag > (last.Time - first.Time) * LeastGrowthShare;
        bool isLong = last.Lag.Seconds * rate > FewestWaiting;
        return growsThroughout && growsFast && isLong;
    }

    private string? SteadinessWarning()
    {
        double cycles = _recorder.Snapshots[^1].Total[Counter.BytesPut] / _machine.Store.WriteCycle;
        if (cycles is > 0 and < 1)
        {
            return FormattableString.Invariant($"The run wrote only {cycles:0%} of one cycle of the engine's ")
                + "background work, so write amplification is rough. Run for longer.";
        }

        string[] drifts =
        [
            .. Batches
                .Where(figure => Math.Abs(figure.Value.Drift) > Drifting)
                .Select(figure => FormattableString.Invariant($"{figure.Key.Name} {figure.Value.Drift:+0%;-0%}")),
        ];
        return drifts.Length == 0
            ? null
            : $"Not steady: from the first half of the run to the second, {string.Join(", ", drifts)}.";
    }
}
