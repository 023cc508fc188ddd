namespace IndexSim.Core.Metrics;

/// <summary>The series of a timeline, which gives a figure for each slice of a phase.</summary>
public static class TimelineSeries
{
    public static Metric Operations { get; } =
        new("operations", MetricUnit.Count, "This many operations had finished by the end of the slice.")
        {
            Title = "Work done",
            UnitName = "operations",
        };

    public static Metric Time { get; } =
        new("time", MetricUnit.Seconds, "This much simulated time had passed by the end of the slice.")
        {
            Title = "Simulated time",
        };

    public static Metric Debt { get; } =
        new(
            "debt",
            MetricUnit.Bytes,
            "Compaction, page cleaning or log GC was this far behind at the end of the slice."
        )
        {
            Title = "Compaction and cleaning debt",
        };

    /// <summary>The series above, and the metrics that are also measured slice by slice.</summary>
    public static IReadOnlyList<Metric> All { get; } =
    [
        Operations,
        Time,
        Debt,
        Metric.Throughput,
        Metric.StallShare,
        Metric.LatencyP99,
        Metric.DatabaseSize,
        Metric.DeviceReadsPerOp,
        Metric.ReadsPerOp,
        Metric.BytesReadPerOp,
        Metric.BytesWrittenPerOp,
    ];
}
