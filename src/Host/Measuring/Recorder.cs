using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host.Measuring;

/// <summary>Watches the measured part of a phase: latencies, space, and a snapshot at the end of each slice.</summary>
internal sealed class Recorder
{
    // Four for each of the ten batches, and enough points for a chart.
    public const int Slices = 40;

    // Space is sampled once in this many operations, which is assumed to be often enough for its mean.
    private const int SpaceSampleInterval = 16;

    private readonly Machine _machine;
    private readonly PhaseState _phase;
    private readonly TimedRunner? _timed;
    private readonly TimeSampler? _sampler;
    private readonly ResponseTimes _sliceLatencies = new(digits: 2);
    private readonly Duration[] _busyBefore;
    private readonly Duration _start;
    private double _spaceSum;
    private double _liveSum;

    public Recorder(Machine machine, PhaseState phase, TimedRunner? timed)
    {
        _machine = machine;
        _phase = phase;
        _timed = timed;
        _start = machine.Clock.Now;
        Resources = timed is null
            ? []
            : [.. machine.Hardware, .. timed.Pools.Concat(machine.Background.Locks).Select(part => (part.Name, part))];
        _busyBefore = [.. Resources.Select(named => named.Resource.Busy)];
        Latencies = timed is null ? [] : [.. phase.Tallies.Select(_ => new ResponseTimes())];
        TotalsBefore = [.. machine.Dataset.Indexes[0].Totals(), .. phase.Workload.Totals()];
        phase.ClearTallies();
        machine.Space.TakePeak();
        EndSlice();

        // The slices of a run of a stated duration are even in time already.
        if (timed is not null && phase.Spec.Duration is null)
        {
            _sampler = new TimeSampler(machine.Clock, () => new Snapshot(machine, phase, timed, Completed));
        }
    }

    public IReadOnlyList<RunningTotal> TotalsBefore { get; }

    public long Completed { get; private set; }

    /// <summary>The start, and the end of each slice, which has an equal share of the run's length.</summary>
    public List<Snapshot> Snapshots { get; } = [];

    /// <summary>Snapshots at short and even times, if the slices are not even in time.</summary>
    public IReadOnlyList<Snapshot>? TimeSamples { get; private set; }

    public IReadOnlyList<(string Name, Resource Resource)> Resources { get; }

    /// <summary>For each kind of operation.</summary>
    public ResponseTimes[] Latencies { get; }

    /// <summary>The operations that were still in flight at the end.</summary>
    public IReadOnlyList<Unfinished> Unfinished { get; private set; } = [];

    /// <summary>The seconds that operations spent in flight within the measured part, added up.</summary>
    public double SecondsInFlight { get; private set; }

    public double SpaceAmp => _spaceSum / _liveSum;

    public double SpaceAmpPeak { get; private set; }

    public long PeakDiskSize { get; private set; }

    public double PeakFullness { get; private set; }

    public Duration BusyTime(int resource) => Resources[resource].Resource.Busy - _busyBefore[resource];

    public void Complete(int kind, Latency latency)
    {
        Latencies[kind].AddCompleted(latency);
        _sliceLatencies.AddCompleted(latency);
        SecondsInFlight += SinceStart(latency.Mean);
        Complete();
    }

    public void Complete()
    {
        bool isSampleDue = Completed % SpaceSampleInterval == 0;
        Completed++;
        if (isSampleDue)
        {
            SampleSpace();
        }
    }

    public void EndSlice()
    {
        SampleSpace();
        Snapshots.Add(new Snapshot(_machine, _phase, _timed, Completed) { P99 = SliceP99() });
        _sliceLatencies.Clear();
    }

    /// <summary>Ends the measured part. Leaving out what is in flight would hide the slowest operations.</summary>
    public void Finish()
    {
        TimeSamples = _sampler?.Stop();
        Unfinished = _timed?.UnfinishedOperations(_phase) ?? [];
        foreach ((int kind, Duration wait, long count) in Unfinished)
        {
            Latencies[kind].AddUnfinished(wait, count);
            SecondsInFlight += count * SinceStart(wait);
        }
    }

    // An operation may have arrived during the warm-up.
    private double SinceStart(Duration wait) => Math.Min(wait.Seconds, (_machine.Clock.Now - _start).Seconds);

    // If nothing finished in the slice, the longest wait so far is all that is known.
    private double SliceP99()
    {
        if (!_sliceLatencies.IsEmpty)
        {
            return _sliceLatencies.Percentile(99);
        }

        IEnumerable<Unfinished> waiting = _timed?.UnfinishedOperations(_phase) ?? [];
        return waiting.Select(one => one.Wait.Seconds).DefaultIfEmpty().Max();
    }

    private void SampleSpace()
    {
        long live = _machine.Dataset.LiveBytes;
        long peak = _machine.Space.TakePeak();
        _spaceSum += _machine.Space.Bytes;
        _liveSum += live;
        PeakDiskSize = Math.Max(PeakDiskSize, _machine.Files.BytesHeld);
        PeakFullness = Math.Max(PeakFullness, _machine.Files.Fullness);

        // While a database fills from empty, one page over one row says nothing about it.
        bool isNearlyEmpty =
            _machine.Spec.Data.LoadOrder == LoadOrder.None && _machine.Dataset.LiveRows < _machine.Rows / 10;
        if (live > 0 && !isNearlyEmpty)
        {
            SpaceAmpPeak = Math.Max(SpaceAmpPeak, (double)peak / live);
        }
    }
}
