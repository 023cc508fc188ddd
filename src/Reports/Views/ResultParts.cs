using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>What both the terminal and the report pick out of a result's metrics.</summary>
internal static class ResultParts
{
    /// <summary>A metric's figure, written in its unit.</summary>
    public static string Text(this CaseResult result, Metric metric) => Figure.Of(metric.Unit, result[metric]);

    /// <summary>Bytes written for each operation, by cause.</summary>
    public static IReadOnlyDictionary<string, double> WrittenByCause(this CaseResult result) =>
        Metric.WrittenPerOp.In(result.Phase.Metrics);

    /// <summary>The members of a family that have a figure, such as the kinds of operation.</summary>
    public static string[] MembersOf(this CaseResult result, MetricFamily family) =>
        [.. family.In(result.Phase.Metrics).Keys];

    /// <summary>Whether writes stalled for long enough not to be rounded to 0%.</summary>
    public static bool HasStalled(this CaseResult result) => result[Metric.StallShare] >= 0.005;

    /// <summary>The bottleneck and how busy it is; null in count mode.</summary>
    public static string? BottleneckText(this CaseResult result)
    {
        string? resource = result.Phase.Bottleneck;
        double? share = resource is null ? null : result[Metric.Utilisation[resource]];
        return share is null ? resource : $"{resource} {Figure.Percent(share)}";
    }
}
