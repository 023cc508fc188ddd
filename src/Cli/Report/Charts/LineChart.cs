using OxyPlot;
using OxyPlot.Axes;
using OxyPlot.Series;

namespace IndexSim.Cli;

/// <summary>A line's points in order. One whose figure is null leaves a gap.</summary>
internal sealed record Curve(string Name, IReadOnlyList<(double X, double? Y)> Points);

internal enum Stroke
{
    Lines,
    LinesAndMarkers,
    Markers,
}

internal static class LineChart
{
    // More would hide the dashes of their line.
    private const int MostMarkers = 20;

    /// <summary>Up to <see cref="Palette.Size"/> curves, or null if no figure is above zero.</summary>
    public static Chart? Of(string title, Axis across, Indicator indicator, IReadOnlyList<Curve> curves, Stroke stroke)
    {
        double[] all = [.. curves.SelectMany(curve => curve.Points).Select(point => point.Y).OfType<double>()];
        if (!all.Any(value => value > 0))
        {
            return null;
        }

        PlotModel model = Plot.Model(title);
        model.Axes.Add(across);
        model.Axes.Add(
            Plot.IsSpread(all)
                ? Plot.Log(AxisPosition.Left, indicator.Name, indicator.Dimension, all.Min(), all.Max())
                : Plot.Linear(AxisPosition.Left, indicator.Name, indicator.Dimension, all.Max() * 1.08)
        );
        foreach (
            (int index, Curve curve) in curves
                .Index()
                .Where(curve => curve.Item.Points.Any(point => point.Y is not null))
        )
        {
            var line = new LineSeries
            {
                Title = Plot.Text(curve.Name, 60),
                Color = stroke == Stroke.Markers ? OxyColors.Transparent : Palette.Colour(index),
                Dashes = Palette.Dash(index),
                MarkerType =
                    stroke == Stroke.Lines
                    || (
                        stroke == Stroke.LinesAndMarkers
                        && curve.Points.Count(point => point.Y is not null) > MostMarkers
                    )
                        ? MarkerType.None
                        : Palette.Marker(index),
                MarkerFill = Palette.Colour(index),
                MarkerStroke = Palette.Colour(index),
                MarkerStrokeThickness = 1.5,
                MarkerSize = 3.5,
            };

            // Markers over one name stand side by side, so that equal figures do not hide one another.
            double aside = stroke == Stroke.Markers ? 0.07 * (index - ((curves.Count - 1) / 2.0)) : 0;
            line.Points.AddRange(
                curve.Points.Select(point => point.Y is { } y ? new DataPoint(point.X + aside, y) : DataPoint.Undefined)
            );
            model.Series.Add(line);
        }

        // The legend takes its room from the plot. An entry's symbol and gaps are 50 pixels wide.
        double legendRows = Math.Ceiling(
            model.Series.Count
                / Math.Max(
                    1,
                    Math.Floor(
                        (Plot.Half - 110)
                            / model.Series.Max(line => 50 + SvgCanvas.Width(line.Title, model.DefaultFontSize))
                    )
                )
        );
        return Plot.Draw(model, Plot.Half, 300 + (17 * (int)legendRows));
    }
}
