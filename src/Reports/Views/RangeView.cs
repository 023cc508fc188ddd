using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Results;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Reports.Views;

/// <summary>
/// What a fitted scenario's counters cannot tell: the range of its figures over the shapes that match them.
/// </summary>
internal static class RangeView
{
    private static readonly Metric[] Shown =
    [
        Metric.Throughput,
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.LatencyP99,
    ];

    /// <param name="study">The study.</param>
    /// <param name="results">Those of its results to show.</param>
    /// <param name="label">What a row calls one.</param>
    public static IEnumerable<Block> Blocks(
        StudyResult study,
        IEnumerable<CaseResult> results,
        Func<CaseResult, string> label
    )
    {
        CaseResult[] ranged = [.. results.Where(result => result.Range?.Low.Count > 0)];
        if (ranged.Length == 0)
        {
            return [];
        }

        List<Row> rows = [.. ranged.Select(result => new Row(label(result), metric => Span(result.Range!, metric)))];
        Expectation[] earlier =
        [
            .. study.Study.Scenario.Expect.Where(one => one is { Role: ExpectationRole.Earlier, Cache: null }),
        ];
        if (earlier.Length > 0)
        {
            rows.Add(
                new Row("observed before", metric =>
                    Figure.Of(metric.Unit, Array.Find(earlier, one => one.Metric == metric.Name)?.Value)
                )
            );
        }

        IEnumerable<Column<Row>> columns = Shown.Select(metric => new Column<Row>(">" + metric.ShortHeading, row =>
            row.Cell(metric)
        ));
        return
        [
            .. Columns.Fit(rows, [new("range", row => row.Label)], columns),
            new Paragraph(
                string.Join(
                    ' ',
                    [Meaning(ranged[0].Range!), .. ranged.SelectMany(result => Doubts(result, label(result)))]
                )
            ),
        ];
    }

    private static string Span(ShapeRange range, Metric metric) =>
        metric.In(range.Low) is { } low
            ? $"{Figure.Of(metric.Unit, low)} to {Figure.Of(metric.Unit, metric.In(range.High))}"
            : Figure.Absent;

    private static string Meaning(ShapeRange range)
    {
        string margin = $"the likely error and the fit's own {Figure.Percent(ShapeRange.Margin)}";
        return range.Shapes is [var first, _, ..]
            ? "Range: the skew was inferred, and these shapes all match what was observed: "
                + $"{string.Join(", ", range.Shapes)}. The range spans them, widened by {margin}. "
                + $"The other figures are for {first}. A capture at another size of cache would narrow the range."
            : $"Range: some values were inferred, and only one shape of skew is left. The range joins {margin}.";
    }

    private static IEnumerable<string> Doubts(CaseResult result, string label)
    {
        ShapeRange range = result.Range!;
        string first = range.Shapes[0];
        if (range.FailsIn.Count > 0 && !range.FailsIn.Contains(first))
        {
            string fails = result.Sizing is null ? "does not keep up" : "does not pass";
            yield return $"With the shape {string.Join(" or ", range.FailsIn)}, {label} {fails}.";
        }

        if (range.RecommendedIn.Count > 0 && !range.RecommendedIn.Contains(first))
        {
            yield return $"With the shape {string.Join(" or ", range.RecommendedIn)}, {label} would be recommended.";
        }
    }

    private sealed record Row(string Label, Func<Metric, string> Cell);
}
