using HdrHistogram;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Timing;

/// <summary>Reads the clocks and the device's totals when it is made, and turns their rise into metrics.</summary>
internal sealed class TimedMeasurement(RealEngine engine, SlowDevice device)
{
    // Assumed: a tenth of a usual emulated latency. Threads that wake later than this on average blur the device.
    private static readonly Duration MostOverslept = Duration.FromMicroseconds(100);

    private readonly OrderedDictionary<string, double> _metrics = [];
    private readonly Traffic _traffic = device.Read();
    private readonly Duration _cpu = engine.CpuTime();
    private readonly Duration? _stalled = engine.TimeStalled();
    private readonly Duration _start = Sleep.Now;

    public PhaseResult Result(string phase, IReadOnlyList<string> kinds, ClientThreads clients)
    {
        Duration wall = Sleep.Now - _start;
        Duration cpu = engine.CpuTime() - _cpu - (engine.IsInProcess ? clients.Drawing : Duration.Zero);
        Traffic traffic = device.Read();
        Add(Metric.OperationCount, clients.Completed);
        Add(Metric.Throughput, clients.Completed / clients.Elapsed.Seconds);
        AddLatencies(kinds, clients.Latencies);
        Add(Metric.CpuPerOp, cpu.Seconds / clients.Tally[Counter.Operations]);
        Add(Metric.StallShare, (engine.TimeStalled() - _stalled) / wall);
        if (device.HasDelay)
        {
            AddTraffic(traffic, clients.Tally);
        }

        return new PhaseResult(phase, Status.Ok, [$"Measured on {engine.Version}.", .. Lateness(traffic)])
        {
            Metrics = _metrics,
        };
    }

    private void AddLatencies(IReadOnlyList<string> kinds, LongHistogram[] latencies)
    {
        HistogramBase all = latencies[0].Copy();
        foreach (LongHistogram other in latencies.Skip(1))
        {
            all.Add(other);
        }

        AddLatencies(all, metric => metric);
        foreach ((string kind, LongHistogram times) in kinds.Count > 1 ? kinds.Zip(latencies) : [])
        {
            AddLatencies(times, metric => metric.OfKind(kind));
        }
    }

    private void AddLatencies(HistogramBase times, Func<Metric, Metric> named)
    {
        if (times.TotalCount > 0)
        {
            Add(named(Metric.LatencyMean), times.GetMean() / 1e9);
            Add(named(Metric.LatencyP50), times.GetValueAtPercentile(50) / 1e9);
            Add(named(Metric.LatencyP99), times.GetValueAtPercentile(99) / 1e9);
            Add(named(Metric.LatencyP999), times.GetValueAtPercentile(99.9) / 1e9);
            Add(named(Metric.LatencyMax), times.GetMaxValue() / 1e9);
        }
    }

    private void AddTraffic(Traffic now, Tally tally)
    {
        double operations = tally[Counter.Operations];
        double data = now.DataBytesWritten - _traffic.DataBytesWritten;
        double log = now.LogBytesWritten - _traffic.LogBytesWritten;
        Add(Metric.DeviceReadsPerOp, (now.Reads - _traffic.Reads) / operations);
        Add(Metric.BytesReadPerOp, (now.BytesRead - _traffic.BytesRead) / operations);
        Add(Metric.BytesWrittenPerOp, (data + log) / operations);
        Add(Metric.WriteAmp, data / tally[Counter.BytesPut]);
        Add(Metric.WalAmp, log / tally[Counter.BytesPut]);
    }

    private IEnumerable<string> Lateness(Traffic now)
    {
        Duration mean = (now.Overslept - _traffic.Overslept) / Math.Max(1, now.Sleeps - _traffic.Sleeps);
        if (mean > MostOverslept)
        {
            yield return $"Threads woke {mean.Seconds * 1e6:0} us late on average, so the device was slower than "
                + "stated. Run the referee on an idle machine, or under \"nice -n -20\".";
        }
    }

    private void Add(Metric metric, double? value)
    {
        if (value is { } number && double.IsFinite(number))
        {
            _metrics[metric.Name] = number;
        }
    }
}
