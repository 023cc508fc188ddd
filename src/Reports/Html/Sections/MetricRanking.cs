using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Html.Sections;

/// <summary>Says which engine or device does best on one metric, among results that are otherwise alike.</summary>
/// <param name="metric">What is compared.</param>
/// <param name="rivals">The column whose values are ranked.</param>
internal sealed class MetricRanking(Metric metric, Column<CaseResult> rivals)
{
    /// <summary>
    /// A smaller gap is no win, whatever the confidence intervals say: the models are not that accurate.
    /// </summary>
    public const double LeastGap = 0.02;

    private bool IsHigherBetter => metric == Metric.Throughput;

    private string Best => (IsHigherBetter ? "highest " : "lowest ") + metric.Noun();

    /// <summary>One sentence, or null if no two results can be compared.</summary>
    public string? Describe(ReportResults report, CaseResult[] results)
    {
        Column<CaseResult>[] otherKeys = [.. report.Keys.Where(key => key != rivals)];
        CaseResult[][] comparisons =
        [
            .. results
                .Where(result => result[metric] is not null)
                .GroupBy(result => ReportResults.Label(result, otherKeys))
                .Select(BestFirst)
                .Where(ranked => ranked.Length > 1),
        ];
        return comparisons.Length switch
        {
            0 => null,
            1 => DescribeOne(comparisons[0]),
            _ => DescribeSeveral(comparisons),
        };
    }

    private string DescribeOne(CaseResult[] ranked)
    {
        CaseResult[] leaders = Leaders(ranked);
        string range = Range(metric.WithUnit(Value(leaders[0])), metric.WithUnit(Value(leaders[^1])));
        if (leaders.Length == ranked.Length)
        {
            return $"The {rivals.Header}s are level on {metric.Noun()}, at {range}.";
        }

        string names = Labels.List([.. leaders.Select(rivals.Cell)]);
        string lead =
            leaders.Length > 1
                ? $"{names} have the {Best}, {range}, too close to call"
                : $"{names} has the {Best}, {range}";
        string next = Behind(ranked[leaders.Length], ranked[0]);
        string last = ranked.Length > leaders.Length + 1 ? $"; last, {Behind(ranked[^1], ranked[0])}" : "";
        return $"{lead}. Next, {next}{last}.";
    }

    private string DescribeSeveral(CaseResult[][] comparisons)
    {
        string[] winners =
        [
            .. comparisons
                .Where(ranked => Leaders(ranked).Length == 1)
                .GroupBy(ranked => rivals.Cell(ranked[0]))
                .OrderByDescending(wins => wins.Count())
                .Select(wins => $"{wins.Key} in {wins.Count()}{Margin(wins)}"),
        ];
        if (winners.Length == 0)
        {
            return $"No {rivals.Header} has clearly the {Best} in any of the {comparisons.Length} comparisons.";
        }

        int draws = comparisons.Count(ranked => Leaders(ranked).Length > 1);
        string undecided = draws > 0 ? $"; {draws} too close to call" : "";
        return $"The {Best}, of {comparisons.Length} comparisons: {Labels.List(winners)}{undecided}.";
    }

    private string Behind(CaseResult result, CaseResult best)
    {
        string figure = $"{rivals.Cell(result)} has {metric.WithUnit(Value(result))}";
        return Value(best) > 0 ? $"{figure} ({Figure.Number(Value(result) / Value(best), 2)}× as much)" : figure;
    }

    private string Margin(IEnumerable<CaseResult[]> wins)
    {
        double[] ratios = [.. wins.Select(win => Ratio(win[0], win[1])).Where(double.IsFinite).Order()];
        if (ratios.Length == 0)
        {
            return "";
        }

        string range = Range(Figure.Number(ratios[0]) + "×", Figure.Number(ratios[^1]) + "×");
        return $" (by {range})";
    }

    private static string Range(string from, string to) => from == to ? from : $"{from} to {to}";

    private CaseResult[] BestFirst(IEnumerable<CaseResult> results) =>
        [.. results.OrderBy(result => IsHigherBetter ? -Value(result) : Value(result))];

    // The best, and those that cannot be told from it.
    private CaseResult[] Leaders(CaseResult[] ranked) => [.. ranked.TakeWhile(result => IsLevel(result, ranked[0]))];

    private bool IsLevel(CaseResult result, CaseResult best)
    {
        double noise = double.Hypot(Uncertainty(result), Uncertainty(best));
        return Math.Abs(Value(result) - Value(best)) <= Math.Max(LeastGap * Value(best), noise);
    }

    private double Ratio(CaseResult one, CaseResult other) =>
        Math.Max(Value(one), Value(other)) / Math.Min(Value(one), Value(other));

    private double Value(CaseResult result) => result[metric]!.Value;

    private double Uncertainty(CaseResult result) => metric.In(result.Phase.Confidence) ?? 0;
}
