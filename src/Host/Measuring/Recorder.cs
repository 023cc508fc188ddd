using HdrHistogram;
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

    // A histogram needs an upper bound, and this one, eleven days, is past any latency that means something.
    private static readonly long LongestLatency = Duration.FromSeconds(1e6).Nanoseconds;

    private readonly Machine _machine;
    private readonly PhaseState _phase;
    private readonly TimedRunner? _timed;
    private readonly LongHistogram _sliceLatencies = new(LongestLatency, 2);
    private readonly Duration[] _busyBefore;
    private double _spaceSum;
    private double _liveSum;

    public Recorder(Machine machine, PhaseState phase, TimedRunner? timed)
    {
        _machine = machine;
        _phase = phase;
        _timed = timed;
        Resources = timed is null
            ? []
            : [.. machine.Hardware, .. timed.Pools.Select(pool => (pool.Name, (Resource)pool))];
        _busyBefore = [.. Resources.Select(named => named.Resource.Busy)];
        Latencies = timed is null ? [] : [.. phase.Tallies.Select(_ => NewHistogram())];
        LatencySums = new double[Latencies.Length];
        TotalsBefore = [.. machine.Dataset.Indexes[0].Totals()];
        phase.ClearTallies();
        machine.Space.TakePeak();
        EndSlice();
    }

    public IReadOnlyList<RunningTotal> TotalsBefore { get; }

    public long Completed { get; private set; }

    public List<Snapshot> Snapshots { get; } = [];

    public IReadOnlyList<(string Name, Resource Resource)> Resources { get; }

    /// <summary>In nanoseconds, for each kind of operation.</summary>
    public LongHistogram[] Latencies { get; }

    /// <summary>
    /// In seconds, for each kind of operation. A histogram's own mean is only as exact as its buckets.
    /// </summary>
    public double[] LatencySums { get; }

    public double SpaceAmp => _spaceSum / _liveSum;

    public double SpaceAmpPeak { get; private set; }

    public long PeakDiskSize { get; private set; }

    public double PeakFullness { get; private set; }

    public static LongHistogram NewHistogram() => new(LongestLatency, 3);

    public Duration BusyTime(int resource) => Resources[resource].Resource.Busy - _busyBefore[resource];

    public void Complete(int kind, Duration latency)
    {
        long nanoseconds = Math.Min(latency.Nanoseconds, LongestLatency);
        Latencies[kind].RecordValue(nanoseconds);
        _sliceLatencies.RecordValue(nanoseconds);
        LatencySums[kind] += latency.Seconds;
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
        Snapshots.Add(
            new Snapshot(
                _machine.Clock.Now,
                Completed,
                _phase.Total(),
                _phase.Foreground()[Counter.Misses],
                _machine.Device.BytesOnMembers,
                _machine.Device.BytesProgrammed,
                _timed?.Admission.TimeHeld ?? Duration.Zero,
                _timed?.Lag ?? Duration.Zero,
                _machine.Space.Bytes,
                _machine.Store.Debt,
                _sliceLatencies.TotalCount == 0 ? 0 : _sliceLatencies.GetValueAtPercentile(99) / 1e9
            )
            {
                Sent = _machine.Device.BytesStored,
                SentToLog = _machine.LogDevice?.BytesStored ?? 0,
            }
        );
        _sliceLatencies.Reset();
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
