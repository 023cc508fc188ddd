using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>A phase's figures slice by slice, at full size.</summary>
internal static class Timeline
{
    public static OrderedDictionary<string, IReadOnlyList<double>> Of(
        IReadOnlyList<Snapshot> snapshots,
        Scale scale,
        bool isTimed,
        bool isOverloaded
    )
    {
        var timeline = new OrderedDictionary<string, IReadOnlyList<double>>();
        void Series(Metric metric, Func<Snapshot, Snapshot, double> figure)
        {
            IEnumerable<double> slices = snapshots.Zip(snapshots.Skip(1), figure);
            timeline[metric.Name] = [.. slices.Select(value => double.IsFinite(value) ? value : 0)];
        }

        void PerOperation(Metric metric, Func<Snapshot, double> total) =>
            Series(metric, (start, end) => (total(end) - total(start)) / (end.Completed - start.Completed));

        Series(TimelineSeries.Operations, (_, end) => scale.Grow(end.Completed));
        if (isTimed)
        {
            Series(TimelineSeries.Time, (_, end) => scale.Grow((end.Time - snapshots[0].Time).Seconds));
            Series(Metric.Throughput, (start, end) =>
                (end.Completed - start.Completed) / (end.Time - start.Time).Seconds
            );
            Series(Metric.StallShare, (start, end) => (end.Held - start.Held) / (end.Time - start.Time));
            Series(TimelineSeries.Debt, (_, end) => scale.Grow(end.Debt));
            if (!isOverloaded)
            {
                Series(Metric.LatencyP99, (_, end) => end.P99);
            }
        }

        Series(Metric.DatabaseSize, (_, end) => scale.Grow(end.Space));
        PerOperation(Metric.DeviceReadsPerOp, snapshot => snapshot.Total[Counter.DeviceReads]);
        PerOperation(Metric.ReadsPerOp, snapshot => snapshot.Misses);
        PerOperation(Metric.BytesReadPerOp, snapshot => snapshot.Total[Counter.DeviceBytesRead]);
        PerOperation(Metric.BytesWrittenPerOp, snapshot => snapshot.Total[Counter.DeviceBytesWritten]);

        return timeline;
    }
}
