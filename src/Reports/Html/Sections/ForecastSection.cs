using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Planning;
using OxyPlot.Axes;

namespace IndexSim.Reports.Html.Sections;

/// <summary>Each case's months, with a chart of how near it is to each limit.</summary>
internal static class ForecastSection
{
    public static IEnumerable<Block> Of(StudyResult study)
    {
        IEnumerable<Block> Blocks(CaseResult result) =>
            [
                new Heading(ResultLabels.Of(study, result)),
                .. ForecastView.Detail(study, result),
                new Gallery([.. new[] { Limits(result.Forecast!), Latency(result.Forecast!) }.OfType<Chart>()]),
            ];
        return [.. ForecastView.Summary(study), .. study.Results.Take(ForecastView.MostInDetail).SelectMany(Blocks)];
    }

    public static Chart? Limits(Forecast forecast)
    {
        Curve[] curves =
        [
            CurveOf(forecast, "Space in use", month => month.Full),
            CurveOf(forecast, "Drive life used", month => month.Worn),
            CurveOf(forecast, "Load on the busiest part", month => month.Load.Values.Max(load => (double?)load)),
        ];

        // What lies far past a limit would only squeeze the rest.
        static Axis Up(double[] _) =>
            Plot.Linear(AxisPosition.Left, "Share", new Dimension(MetricUnit.Share, ("%", 0.01)), most: 1.2);
        return LineChart.Of("Space, wear and load", Months(forecast), Up, curves, Stroke.Lines);
    }

    private static Chart? Latency(Forecast forecast)
    {
        Curve curve = CurveOf(forecast, "p99", month => month.LatencyP99);
        return LineChart.Of("Latency", Months(forecast), Metric.LatencyP99, [curve], Stroke.Lines);
    }

    private static Curve CurveOf(Forecast forecast, string name, Func<ForecastMonth, double?> figure) =>
        new(name, [.. forecast.Months.Select(month => ((double)month.Month, figure(month)))]);

    private static Axis Months(Forecast forecast) =>
        Plot.Linear(AxisPosition.Bottom, "From now", Dimension.Count("months"), forecast.Months.Count - 1);
}
