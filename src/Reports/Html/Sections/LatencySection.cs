using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;

namespace IndexSim.Reports.Html.Sections;

/// <summary>Percentiles of response time, over all operations and for each kind.</summary>
internal static class LatencySection
{
    // A longer table would push the next section off the screen, so it starts folded.
    private const int MostRowsUnfolded = 20;

    private static readonly Metric[] Percentiles =
    [
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.LatencyP999,
        Metric.LatencyMax,
    ];

    public static IEnumerable<Block> Of(ReportResults report)
    {
        CaseResult[] timed = [.. report.Drawn.Where(result => Percentiles.Any(metric => result[metric] > 0))];
        if (timed.Length == 0)
        {
            return [];
        }

        RowSeries SeriesOf(Metric metric) =>
            new(metric.Heading, Dimension.Time, [.. timed.Select(result => result[metric])]);
        Chart chart = RowChart.Dots(
            "Latency percentiles",
            "Response time",
            [.. timed.Select(report.Label)],
            [.. Percentiles.Select(SeriesOf)]
        );
        return [.. report.Omissions, chart, .. ByKind(report, timed)];
    }

    private static Block[] ByKind(ReportResults report, CaseResult[] results)
    {
        MetricFamily medians = Metric.LatencyP50.ByKind();
        Row[] rows = [.. results.SelectMany(result => result.MembersOf(medians).Select(kind => new Row(result, kind)))];
        if (rows.DistinctBy(row => row.Kind).Count() < 2)
        {
            return [];
        }

        Metric[] metrics = [Metric.Throughput, Metric.LatencyMean, .. Percentiles];
        Sheet table = Columns.WithoutEmpty(
            rows,
            [
                new("case", row => report.Label(row.Result)),
                new("operation", row => row.Kind),
                .. metrics.Select(ColumnOf),
            ]
        );
        return [new Fold("By kind of operation", IsOpen: rows.Length <= MostRowsUnfolded, [table])];
    }

    private static Column<Row> ColumnOf(Metric metric) =>
        new(">" + metric.Heading, row => row.Result.Text(metric.OfKind(row.Kind)));

    private sealed record Row(CaseResult Result, string Kind);
}
