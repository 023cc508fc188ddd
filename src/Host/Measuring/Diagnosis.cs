using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>Says what limited a phase.</summary>
internal sealed class Diagnosis
{
    // Hardware this busy is taken to be what limits throughput.
    private const double Saturated = 0.85;

    // Anything this busy has no more to give, even if no operation has had to wait for it yet.
    private const double FlatOut = 0.95;

    private readonly Machine _machine;
    private readonly PhaseState _phase;

    // Each member of an array has an entry of its own here.
    private readonly (string Resource, double Share)[] _uses;

    public Diagnosis(Machine machine, PhaseState phase, Recorder recorder)
    {
        _machine = machine;
        _phase = phase;
        List<Snapshot> snapshots = recorder.Snapshots;
        Snapshot first = snapshots[0];
        Snapshot last = snapshots[^1];
        Duration elapsed = last.Time - first.Time;
        StallShare = (last.Held - first.Held) / elapsed;
        _uses = [.. BusyShares(recorder, elapsed)];
        Utilisation = [.. _uses.GroupBy(use => use.Resource, (name, uses) => (name, uses.Average(use => use.Share)))];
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

    /// <summary>The members of an array share their resources' names, and count as their mean.</summary>
    public IReadOnlyList<(string Resource, double Share)> Utilisation { get; }

    public bool IsOverloaded { get; }

    public IReadOnlyDictionary<Metric, BatchMeans> Batches { get; }

    /// <summary>
    /// Saturated hardware; else the background threads that writes are waiting for; else a pool of threads or a member
    /// of an array that never rests; else the limit is how much is asked of the system.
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

            int pools = Utilisation.Count - hardware - _machine.Background.Locks.Count;
            if (StallShare > 1 - Saturated && pools > 0)
            {
                return Utilisation.Skip(hardware).Take(pools).MaxBy(use => use.Share).Resource;
            }

            // A log's thread is busy all the time at quite modest rates, and then serves more commits with each sync.
            if (_phase.Spec.Workload.Rate is not null && !IsOverloaded)
            {
                return "rate";
            }

            (string Resource, double Share) busiestPart = _uses.MaxBy(use => use.Share);
            return busiestPart.Share >= FlatOut ? busiestPart.Resource : "clients";
        }
    }

    private static IEnumerable<(string Resource, double Share)> BusyShares(Recorder recorder, Duration elapsed)
    {
        foreach ((int i, (string name, Resource resource)) in recorder.Resources.Index())
        {
            yield return (name, Math.Min(1, recorder.BusyTime(i) / elapsed / resource.Servers));
        }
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
}
