using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>
/// A phase's figures slice by slice, at full size. With a clock the slices are equal in time, so that a stall shows as
/// slices in which nothing finishes. In count mode they are equal in operations.
/// </summary>
internal sealed class Timeline(Recorder recorder, Scale scale)
{
    private readonly OrderedDictionary<string, IReadOnlyList<double>> _series = [];
    private readonly Duration _start = recorder.Snapshots[0].Time;

    public OrderedDictionary<string, IReadOnlyList<double>> Series(bool isTimed, bool isOverloaded)
    {
        double[] completed = AtEdges(snapshot => snapshot.Completed);
        AddLevel(TimelineSeries.Operations, completed.Select(operations => Math.Round(operations)));
        if (isTimed)
        {
            double[] seconds = AtEdges(Seconds);
            AddLevel(TimelineSeries.Time, seconds);
            AddRatio(Metric.Throughput, completed, seconds);
            AddRatio(Metric.StallShare, AtEdges(snapshot => snapshot.Held.Seconds), seconds);
            AddLevel(TimelineSeries.Debt, AtEdges(snapshot => snapshot.Debt));
            if (!isOverloaded)
            {
                Add(Metric.LatencyP99, seconds.Zip(seconds.Skip(1), P99Between));
            }
        }

        AddLevel(Metric.DatabaseSize, AtEdges(snapshot => snapshot.Space));
        AddRatio(Metric.DeviceReadsPerOp, AtEdges(snapshot => snapshot.Total[Counter.DeviceReads]), completed);
        AddRatio(Metric.ReadsPerOp, AtEdges(snapshot => snapshot.Misses), completed);
        AddRatio(Metric.BytesReadPerOp, AtEdges(snapshot => snapshot.Total[Counter.DeviceBytesRead]), completed);
        AddRatio(Metric.BytesWrittenPerOp, AtEdges(snapshot => snapshot.Total[Counter.DeviceBytesWritten]), completed);
        return _series;
    }

    private static IEnumerable<double> Rises(double[] edges) => edges.Zip(edges.Skip(1), (start, end) => end - start);

    private double Seconds(Snapshot snapshot) => (snapshot.Time - _start).Seconds;

    // A figure at the start of the first slice, and at the end of each.
    private double[] AtEdges(Func<Snapshot, double> figure)
    {
        if (recorder.TimeSamples is not { } samples)
        {
            return [.. recorder.Snapshots.Select(figure)];
        }

        double length = Seconds(samples[^1]);
        IEnumerable<double> inner = Enumerable
            .Range(1, Recorder.Slices - 1)
            .Select(edge => Interpolate(samples, figure, length * edge / Recorder.Slices));
        return [figure(samples[0]), .. inner, figure(samples[^1])];
    }

    private double Interpolate(IReadOnlyList<Snapshot> samples, Func<Snapshot, double> figure, double seconds)
    {
        Snapshot before = samples.Last(sample => Seconds(sample) <= seconds);
        Snapshot after = samples.First(sample => Seconds(sample) >= seconds);
        double interval = Seconds(after) - Seconds(before);
        double share = interval > 0 ? (seconds - Seconds(before)) / interval : 0;
        return figure(before) + (share * (figure(after) - figure(before)));
    }

    // Percentiles were taken over the recorder's slices, so this is the mean of those that overlap the time, each by
    // the length of the overlap.
    private double P99Between(double start, double end)
    {
        double sum = 0;
        foreach ((Snapshot before, Snapshot after) in recorder.Snapshots.Zip(recorder.Snapshots.Skip(1)))
        {
            double overlap = Math.Min(end, Seconds(after)) - Math.Max(start, Seconds(before));
            sum += after.P99 * (Math.Max(0, overlap) / (end - start));
        }

        return sum;
    }

    private void AddLevel(Metric metric, IEnumerable<double> edges) =>
        Add(metric, edges.Skip(1).Select(value => scale.Grow(value)));

    private void AddRatio(Metric metric, double[] totals, double[] per) =>
        Add(metric, Rises(totals).Zip(Rises(per), (total, count) => total / count));

    private void Add(Metric metric, IEnumerable<double> slices) =>
        _series[metric.Name] = [.. slices.Select(value => double.IsFinite(value) ? value : 0)];
}
