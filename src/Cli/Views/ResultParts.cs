using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>What both the terminal and the report pick out of a result's metrics.</summary>
internal static class ResultParts
{
    /// <summary>Bytes written for each operation, by cause.</summary>
    public static Dictionary<string, double> WrittenByCause(this CaseResult result) =>
        result
            .Phase.Metrics.Where(metric => metric.Key.StartsWith("writtenPerOp.", StringComparison.Ordinal))
            .ToDictionary(metric => metric.Key.Split('.')[1], metric => metric.Value);

    /// <summary>The kinds of operation that have a figure.</summary>
    public static string[] KindsWith(this CaseResult result, string figure) =>
        [
            .. result
                .Phase.Metrics.Keys.Select(name => name.Split('.'))
                .Where(parts => parts is ["operations", _, var last] && last == figure)
                .Select(parts => parts[1]),
        ];

    /// <summary>The bottleneck and how busy it is; null in count mode.</summary>
    public static string? BottleneckText(this CaseResult result) =>
        result[$"utilisation.{result.Phase.Bottleneck}"] is { } share
            ? $"{result.Phase.Bottleneck} {Figure.Percent(share)}"
            : result.Phase.Bottleneck;
}
