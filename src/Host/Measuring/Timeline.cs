using IndexSim.Core;

namespace IndexSim.Host;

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
        void Series(string name, Func<Snapshot, Snapshot, double> figure) =>
            timeline[name] = [
                .. snapshots.Zip(snapshots.Skip(1), figure).Select(value => double.IsFinite(value) ? value : 0),
            ];

        Series("operations", (_, end) => scale.Grow(end.Completed));
        if (isTimed)
        {
            Series("time", (_, end) => scale.Grow((end.Time - snapshots[0].Time).Seconds));
            Series("throughput", (start, end) => (end.Completed - start.Completed) / (end.Time - start.Time).Seconds);
            Series("stallShare", (start, end) => (end.Held - start.Held) / (end.Time - start.Time));
            Series("debt", (_, end) => scale.Grow(end.Debt));
            if (!isOverloaded)
            {
                Series("latencyP99", (_, end) => end.P99);
            }
        }

        Series("databaseSize", (_, end) => scale.Grow(end.Space));
        Series("deviceReadsPerOp", (start, end) =>
            (end.Total[Counter.DeviceReads] - start.Total[Counter.DeviceReads]) / (end.Completed - start.Completed)
        );
        Series("readsPerOp", (start, end) => (end.Misses - start.Misses) / (end.Completed - start.Completed));
        foreach (
            (string name, Counter bytes) in new[]
            {
                ("bytesReadPerOp", Counter.DeviceBytesRead),
                ("bytesWrittenPerOp", Counter.DeviceBytesWritten),
            }
        )
        {
            Series(name, (start, end) => (end.Total[bytes] - start.Total[bytes]) / (end.Completed - start.Completed));
        }

        return timeline;
    }
}
