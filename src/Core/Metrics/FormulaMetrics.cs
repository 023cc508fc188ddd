namespace IndexSim.Core.Metrics;

/// <summary>Figures that are worked out for a <see cref="FormulaContext"/>, and are in no result.</summary>
public static class FormulaMetrics
{
    public static Metric SeekComparisons { get; } =
        new("seek.comparisons", MetricUnit.Count, "A seek makes this many comparisons.");

    public static Metric InsertComparisons { get; } =
        new(
            "insert.comparisons",
            MetricUnit.Count,
            "A put costs this many comparisons, with its background work included."
        );

    public static Metric InsertPageIos { get; } =
        new(
            "insert.pageIos",
            MetricUnit.Count,
            "A put costs this many page reads and writes, with its background work included."
        );

    public static Metric InsertBytesMoved { get; } =
        new(
            "insert.bytesMoved",
            MetricUnit.Bytes,
            "For each put, this much is written to data files or read by background jobs."
        );

    public static Metric BTreePageIos { get; } =
        new(
            "btree.pageIos",
            MetricUnit.Count,
            "A put costs this many page reads and writes in the study's first B-tree on the same device."
        );

    public static Metric BestFanout { get; } =
        new("bestFanout", MetricUnit.Count, "Of the fanouts in the sweep, this one had the least write amplification.");
}
