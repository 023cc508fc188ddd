using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;

namespace IndexSim.Reports.Html.Sections;

/// <summary>For each swept path, the headline figures against its values.</summary>
internal static class SweepSection
{
    // Enough for thirty engines.
    private const int MostSets = 5;

    private static readonly Metric[] Metrics =
    [
        Metric.Throughput,
        Metric.LatencyP99,
        Metric.ReadsPerOp,
        Metric.WriteAmp,
        Metric.SpaceAmp,
        Metric.ReadAmp,
    ];

    public static IEnumerable<Block> Of(ReportResults report) =>
        report.Axes.SelectMany(axis => Along(report, axis.Path, axis.Column));

    private static IEnumerable<Block> Along(ReportResults report, string path, Column<CaseResult> swept)
    {
        var axis = new SweepAxis(path, [.. report.Study.Results.Select(swept.Cell).Distinct()]);
        IGrouping<string, CaseResult>[] curves =
        [
            .. report.Study.Results.GroupBy(result =>
                ReportResults.Label(result, report.Keys.Where(key => key != swept))
            ),
        ];
        IGrouping<string, CaseResult>[][] sets = [.. curves.Chunk(Palette.Size).Take(MostSets)];

        Curve CurveOf(Metric metric, IGrouping<string, CaseResult> results)
        {
            IEnumerable<(double X, double? Y)> points = results.Select(one => (axis[swept.Cell(one)], one[metric]));
            return new Curve(results.Key, [.. points.OrderBy(point => point.X)]);
        }

        Chart? Draw(Metric metric, IGrouping<string, CaseResult>[] set)
        {
            Stroke stroke = axis.IsNumeric ? Stroke.LinesAndMarkers : Stroke.Markers;
            Curve[] lines = [.. set.Select(curve => CurveOf(metric, curve))];
            return LineChart.Of($"{metric.Title} by {path}", axis.Draw(), metric, lines, stroke);
        }

        yield return new Heading(path);
        if (curves.Length > MostSets * Palette.Size)
        {
            yield return new Paragraph(
                $"Only the first {MostSets * Palette.Size} of {Figure.Count(curves.Length, "curve")} are drawn."
            );
        }

        foreach ((int index, IGrouping<string, CaseResult>[] set) in sets.Index())
        {
            var charts = new Gallery([.. Metrics.Select(metric => Draw(metric, set)).OfType<Chart>()]);
            yield return sets.Length == 1
                ? charts
                : new Fold(Labels.List([.. set.Select(curve => curve.Key)]), IsOpen: index == 0, [charts]);
        }
    }
}
