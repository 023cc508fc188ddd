using IndexSim.Core;
using IndexSim.Studies;
using OxyPlot;
using OxyPlot.Annotations;
using OxyPlot.Axes;
using OxyPlot.Series;

namespace IndexSim.Cli;

/// <summary>
/// What each candidate costs against the rate up to which it holds, with the frontier as a staircase.
/// </summary>
internal static class FrontierChart
{
    // More numbers than this would hide the markers, so only the frontier is then numbered.
    private const int MostNumbered = 40;

    /// <summary>The candidates are in order of cost. Null if none has a rate.</summary>
    public static Chart? Of(CaseResult[] candidates, double required)
    {
        (int Number, Assessment Sizing, DataPoint At)[] points =
        [
            .. candidates
                .Index()
                .Where(one => Reach(one.Item, required) > 0)
                .Select(one =>
                    (
                        one.Index + 1,
                        one.Item.Sizing!,
                        new DataPoint(one.Item.Sizing!.Cost.Total, Reach(one.Item, required)!.Value)
                    )
                ),
        ];
        if (points.Length == 0)
        {
            return null;
        }

        PlotModel model = Plot.Model("Cost against the highest rate within the latency and life required");
        double least = points.Min(point => point.At.X);
        double most = points.Max(point => point.At.X);
        double margin = Math.Max((most - least) * 0.06, Math.Max(most * 0.02, 1));
        double[] rates = [required, .. points.Select(point => point.At.Y)];
        model.Axes.Add(
            Plot.Styled(
                new LinearAxis
                {
                    Minimum = Math.Max(0, least - margin),
                    Maximum = most + margin,
                    StringFormat = "#,0.##",
                },
                AxisPosition.Bottom,
                "Cost (in the currency of the prices)"
            )
        );
        model.Axes.Add(
            Plot.IsSpread(rates)
                ? Plot.Log(AxisPosition.Left, "Highest rate", Dimension.Rate, rates.Min(), rates.Max())
                : Plot.Linear(AxisPosition.Left, "Highest rate", Dimension.Rate, rates.Max() * 1.1)
        );
        model.Series.Add(
            new LineSeries
            {
                Title = "required rate",
                Color = OxyColors.Gray,
                LineStyle = LineStyle.Dash,
                StrokeThickness = 1,
                Points = { new(model.Axes[0].Minimum, required), new(most + margin, required) },
            }
        );
        if (
            points.Where(point => point.Sizing.OnFrontier).Select(point => point.At).OrderBy(at => at.X).ToArray()
            is [.., var last] frontier
        )
        {
            var stairs = new StairStepSeries
            {
                Title = "frontier",
                Color = Palette.Colour(0),
                StrokeThickness = 1.5,
            };
            stairs.Points.AddRange([.. frontier, new(most + margin, last.Y)]);
            model.Series.Add(stairs);
        }

        foreach (var verdict in points.GroupBy(point => point.Sizing.Verdict).OrderBy(group => group.Key))
        {
            (int look, MarkerType marker) = verdict.Key switch
            {
                Verdict.Pass => (0, MarkerType.Circle),
                Verdict.Close => (1, MarkerType.Triangle),
                _ => (3, MarkerType.Cross),
            };
            model.Series.Add(
                Dots(
                    Names.Dashed(verdict.Key),
                    marker,
                    Palette.Colour(look),
                    Palette.Colour(look),
                    4.5,
                    verdict.Select(point => point.At)
                )
            );
        }

        if (points.Where(point => point.Sizing.Recommended).ToArray() is [var best])
        {
            model.Series.Add(
                Dots("recommended", MarkerType.Circle, OxyColors.Transparent, OxyColors.Black, 8, [best.At])
            );
        }

        // Candidates that would be drawn on top of one another share a label.
        double Height(double rate) =>
            Plot.IsSpread(rates) ? Math.Log(rate, rates.Max() / rates.Min()) : rate / rates.Max();
        var clusters = new List<TextAnnotation>();
        foreach (
            (int number, _, DataPoint at) in points.Where(point =>
                points.Length <= MostNumbered || point.Sizing.OnFrontier
            )
        )
        {
            if (
                clusters.Find(label =>
                    Math.Abs(label.TextPosition.X - at.X) < margin / 3
                    && Math.Abs(Height(label.TextPosition.Y) - Height(at.Y)) < 0.04
                ) is
                { } near
            )
            {
                near.Text += $", {number}";
                continue;
            }

            clusters.Add(
                new TextAnnotation
                {
                    Text = $"#{number}",
                    TextPosition = at,
                    Offset = new ScreenVector(0, -10),
                    StrokeThickness = 0,
                    FontSize = 11,
                }
            );
            model.Annotations.Add(clusters[^1]);
        }

        return Plot.Draw(model, Plot.Wide, 460);
    }

    // Wear is taken to rise with the rate, as it is for the headroom of a candidate that passes.
    private static double? Reach(CaseResult result, double required)
    {
        Assessment sizing = result.Sizing!;
        double? byWear = sizing.Findings.FirstOrDefault(finding => finding.Name == "life") is { } life
            ? required * life.Actual / life.Required
            : null;
        return sizing.Flips is [var rate, ..] ? rate.HoldsUpTo
            : byWear < sizing.MaxRate ? byWear
            : sizing.MaxRate;
    }

    private static ScatterSeries Dots(
        string name,
        MarkerType marker,
        OxyColor fill,
        OxyColor edge,
        double size,
        IEnumerable<DataPoint> points
    )
    {
        var dots = new ScatterSeries
        {
            Title = name,
            MarkerType = marker,
            MarkerFill = fill,
            MarkerStroke = edge,
            MarkerStrokeThickness = 1.5,
            MarkerSize = size,
        };
        dots.Points.AddRange(points.Select(point => new ScatterPoint(point.X, point.Y)));
        return dots;
    }
}
