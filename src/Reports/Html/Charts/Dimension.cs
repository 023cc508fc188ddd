using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html.Charts;

/// <summary>
/// How figures of one kind are written, and the units that an axis may count them in, smallest first.
/// </summary>
internal sealed record Dimension(MetricUnit Unit, params (string Name, double Size)[] Units)
{
    public static Dimension Ratio { get; } = new(MetricUnit.Ratio, ("×", 1));

    public static Dimension Rate { get; } = new(MetricUnit.OperationsPerSecond, ("ops/s", 1));

    public static Dimension Time { get; } =
        new(MetricUnit.Seconds, ("us", 1e-6), ("ms", 1e-3), ("s", 1), ("min", 60), ("h", 3600), ("days", 86_400));

    public static Dimension Bytes { get; } =
        new(MetricUnit.Bytes, ("bytes", 1), ("KiB", Size.KiB), ("MiB", Size.MiB), ("GiB", Size.GiB), ("TiB", Size.TiB));

    public static Dimension Count(string unit) => new(MetricUnit.Count, (unit, 1));

    public static Dimension Of(Metric metric) =>
        metric.Unit switch
        {
            MetricUnit.Ratio or MetricUnit.Share => Ratio,
            MetricUnit.OperationsPerSecond => Rate,
            MetricUnit.Seconds => Time,
            MetricUnit.Bytes => Bytes,
            MetricUnit.Years => Count("years"),
            _ => Count(metric.UnitName),
        };

    public string Text(double? value) => Figure.Of(Unit, value);

    /// <summary>The largest unit of which the figure is at least two.</summary>
    public (string Name, double Size) UnitFor(double figure) =>
        Units.LastOrDefault(unit => figure >= 2 * unit.Size, Units[0]);
}
