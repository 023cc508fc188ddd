using IndexSim.Core;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;
using OxyPlot;
using OxyPlot.Annotations;
using OxyPlot.Axes;
using OxyPlot.Series;

namespace IndexSim.Reports.Html.Charts;

/// <summary>
/// What each candidate costs against the rate up to which it holds, with the frontier as a staircase.
/// </summary>
internal static class FrontierChart
{
    // More numbers than this would hide the markers, so only the frontier is then numbered.
    private const int MostNumbered = 40;

    /// <summary>The candidates are in order of cost. Null if none has a rate.</summary>
    public static Chart? Of(IReadOnlyList<CaseResult> candidates, double required)
    {
        List<Candidate> points = [];
        foreach ((int index, CaseResult result) in candidates.Index())
        {
            if (Reach(result, required) is > 0 and var rate)
            {
                points.Add(new Candidate(index + 1, result.Sizing!, new DataPoint(result.Sizing!.Cost.Total, rate)));
            }
        }

        if (points.Count == 0)
        {
            return null;
        }

        double least = points.Min(point => point.At.X);
        double most = points.Max(point => point.At.X);
        double margin = Math.Max((most - least) * 0.06, Math.Max(most * 0.02, 1));
        double left = Math.Max(0, least - margin);
        double right = most + margin;
        double[] rates = [required, .. points.Select(point => point.At.Y)];

        PlotModel model = Plot.Model("Cost against the highest rate within the latency and life required");
        AddAxes(model, left, right, rates, points[0].Sizing.Cost.Currency);
        AddRequiredRate(model, left, right, required);
        AddFrontier(model, points, right);
        AddMarkers(model, points);
        AddNumbers(model, points, rates, nearCost: margin / 3);
        return Plot.Draw(model, Plot.Wide, 460);
    }

    private static void AddAxes(PlotModel model, double left, double right, double[] rates, string currency)
    {
        var cost = new LinearAxis
        {
            Minimum = left,
            Maximum = right,
            StringFormat = "#,0.##",
        };
        model.Axes.Add(Plot.Styled(cost, AxisPosition.Bottom, $"Cost ({currency})"));
        model.Axes.Add(
            Plot.IsSpread(rates)
                ? Plot.Log(AxisPosition.Left, "Highest rate", Dimension.Rate, rates.Min(), rates.Max())
                : Plot.Linear(AxisPosition.Left, "Highest rate", Dimension.Rate, rates.Max() * 1.1)
        );
    }

    private static void AddRequiredRate(PlotModel model, double left, double right, double required) =>
        model.Series.Add(
            new LineSeries
            {
                Title = "required rate",
                Color = OxyColors.Gray,
                LineStyle = LineStyle.Dash,
                StrokeThickness = 1,
                Points = { new(left, required), new(right, required) },
            }
        );

    private static void AddFrontier(PlotModel model, List<Candidate> points, double right)
    {
        DataPoint[] frontier =
        [
            .. points.Where(point => point.Sizing.OnFrontier).Select(point => point.At).OrderBy(at => at.X),
        ];
        if (frontier.Length == 0)
        {
            return;
        }

        var stairs = new StairStepSeries
        {
            Title = "frontier",
            Color = Palette.Colour(0),
            StrokeThickness = 1.5,
        };
        stairs.Points.AddRange([.. frontier, new(right, frontier[^1].Y)]);
        model.Series.Add(stairs);
    }

    private static void AddMarkers(PlotModel model, List<Candidate> points)
    {
        foreach (Verdict verdict in points.Select(point => point.Sizing.Verdict).Distinct().Order())
        {
            (OxyColor colour, MarkerType marker) = Look(verdict);
            IEnumerable<Candidate> alike = points.Where(point => point.Sizing.Verdict == verdict);
            model.Series.Add(Dots(Names.Dashed(verdict), marker, colour, colour, 4.5, alike.Select(point => point.At)));
        }

        if (points.FindAll(point => point.Sizing.Recommended) is [var best])
        {
            model.Series.Add(
                Dots("recommended", MarkerType.Circle, OxyColors.Transparent, OxyColors.Black, 8, [best.At])
            );
        }
    }

    private static (OxyColor Colour, MarkerType Marker) Look(Verdict verdict) =>
        verdict switch
        {
            Verdict.Pass => (Palette.Colour(0), MarkerType.Circle),
            Verdict.Close => (Palette.Colour(1), MarkerType.Triangle),
            _ => (Palette.Colour(3), MarkerType.Cross),
        };

    // Candidates that would be drawn on top of one another share a label.
    private static void AddNumbers(PlotModel model, List<Candidate> points, double[] rates, double nearCost)
    {
        // A label is about this share of the plot's height.
        const double NearHeight = 0.04;
        double Height(double rate) =>
            Plot.IsSpread(rates) ? Math.Log(rate, rates.Max() / rates.Min()) : rate / rates.Max();
        bool AreNear(DataPoint one, DataPoint other) =>
            Math.Abs(one.X - other.X) < nearCost && Math.Abs(Height(one.Y) - Height(other.Y)) < NearHeight;

        List<TextAnnotation> labels = [];
        foreach (Candidate point in points.Where(point => points.Count <= MostNumbered || point.Sizing.OnFrontier))
        {
            if (labels.Find(label => AreNear(label.TextPosition, point.At)) is { } near)
            {
                near.Text += $", {point.Number}";
                continue;
            }

            labels.Add(
                new TextAnnotation
                {
                    Text = $"#{point.Number}",
                    TextPosition = point.At,
                    Offset = new ScreenVector(0, -10),
                    StrokeThickness = 0,
                    FontSize = 11,
                }
            );
        }

        labels.ForEach(model.Annotations.Add);
    }

    // Wear is taken to rise with the rate, as it is for the headroom of a candidate that passes.
    private static double? Reach(CaseResult result, double required)
    {
        Assessment sizing = result.Sizing!;
        if (sizing.Flips.Count > 0)
        {
            return sizing.Flips[0].HoldsUpTo;
        }

        Finding? life = sizing.Findings.FirstOrDefault(finding => finding.Name == RequirementNames.Life);
        double? byWear = required * life?.Actual / life?.Required;
        return byWear < sizing.MaxRate ? byWear : sizing.MaxRate;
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

    private sealed record Candidate(int Number, Assessment Sizing, DataPoint At);
}
