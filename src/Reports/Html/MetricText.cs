using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html;

/// <summary>A metric's name and figures as they stand inside a sentence.</summary>
internal static class MetricText
{
    public static string Noun(this Metric metric) => metric.Title.ToLowerInvariant();

    public static string WithUnit(this Metric metric, double? value)
    {
        string figure = Figure.Of(metric.Unit, value);
        return metric.Unit == MetricUnit.OperationsPerSecond ? $"{figure} ops/s" : figure;
    }
}
