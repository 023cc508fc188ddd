using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Reports.Html.Sections;

/// <summary>How the figures moved during the measured part of each phase.</summary>
internal static class TimelineSection
{
    // Each set is up to seven charts, and they make most of a page's size.
    private const int MostSets = 6;

    // A curve that covers less than a third of its axis is taken to be squeezed into a corner.
    private const double MostSpread = 3;

    public static IEnumerable<Block> Of(ReportResults report)
    {
        CaseResult[][] sets = Sets(report);
        if (sets.Length > MostSets)
        {
            int drawn = sets.Take(MostSets).Sum(set => set.Length);
            string all = Figure.Count(report.Study.Results.Count, "result");
            yield return new Paragraph($"Timelines are drawn for only {drawn} of {all}.");
        }

        foreach ((int index, CaseResult[] set) in sets.Take(MostSets).Index())
        {
            var charts = new Gallery([.. Charts(report, set).OfType<Chart>()]);
            yield return sets.Length == 1
                ? charts
                : new Fold(Labels.List([.. set.Select(report.Label)]), IsOpen: index == 0, [charts]);
        }
    }

    // The results that share a chart: all of one phase if they fit, and otherwise those of one phase and device.
    private static CaseResult[][] Sets(ReportResults report)
    {
        CaseResult[] all = [.. report.Drawn.Where(result => result.Phase.Timeline.Values.Any(one => one.Count > 0))];
        bool isOnePhase = all.DistinctBy(result => result.Phase.Phase).Count() == 1;
        if (isOnePhase && all.Length <= Palette.Size)
        {
            return [all];
        }

        bool isSizing = report.Study.Study.IsSizing;
        return
        [
            .. all.GroupBy(result => (result.Phase.Phase, isSizing ? "" : result.Case.Device))
                .SelectMany(group => group.Chunk(Palette.Size)),
        ];
    }

    private static IEnumerable<Chart?> Charts(ReportResults report, CaseResult[] set)
    {
        bool hasDeviceReads = set.All(result => Series(result, Metric.DeviceReadsPerOp).Count > 0);
        Metric[] metrics =
        [
            Metric.Throughput,
            Metric.LatencyP99,
            Metric.DatabaseSize,
            TimelineSeries.Debt,
            hasDeviceReads ? Metric.DeviceReadsPerOp : Metric.ReadsPerOp,
            Metric.BytesReadPerOp,
            Metric.BytesWrittenPerOp,
        ];

        // Cases take very different times over the same work. The axis is the first on which none is squeezed.
        Metric[] clocks = [TimelineSeries.Time, TimelineSeries.Operations];
        Metric? across = clocks.FirstOrDefault(series => EndsAlike(set, series));
        foreach (Metric metric in metrics)
        {
            Curve[] curves = [.. set.Select(result => new Curve(report.Label(result), Points(result, across, metric)))];
            yield return LineChart.Of(
                $"{metric.Title} during the run",
                Across(set, across),
                metric,
                curves,
                Stroke.Lines
            );
        }
    }

    private static bool EndsAlike(CaseResult[] set, Metric series)
    {
        double[] ends = [.. set.Select(result => Series(result, series) is [.., var end] ? end : 0)];
        return ends.Min() > 0 && ends.Max() <= MostSpread * ends.Min();
    }

    // With no series to go along it, the axis is each result's own progress.
    private static Axis Across(CaseResult[] set, Metric? series)
    {
        if (series is null)
        {
            return Plot.Linear(AxisPosition.Bottom, "Progress", Dimension.Count("% of the measured part"), 100);
        }

        double end = set.Max(result => Series(result, series)[^1]);
        return Plot.Linear(AxisPosition.Bottom, series.Title, Dimension.Of(series), end);
    }

    private static (double X, double? Y)[] Points(CaseResult result, Metric? across, Metric metric)
    {
        IReadOnlyList<double> figures = Series(result, metric);
        IEnumerable<double> places = across is null
            ? figures.Select((_, slice) => 100.0 * (slice + 1) / figures.Count)
            : Series(result, across);
        return [.. places.Zip(figures, (x, y) => (x, (double?)y))];
    }

    private static IReadOnlyList<double> Series(CaseResult result, Metric series) =>
        result.Phase.Timeline.GetValueOrDefault(series.Name) ?? [];
}
