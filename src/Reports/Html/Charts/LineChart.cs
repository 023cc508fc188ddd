using IndexSim.Core.Metrics;
using OxyPlot;
using OxyPlot.Axes;
using OxyPlot.Series;

namespace IndexSim.Reports.Html.Charts;

/// <summary>A line's points in order. One whose figure is null leaves a gap.</summary>
internal sealed record Curve(string Name, IReadOnlyList<(double X, double? Y)> Points)
{
    /// <summary>Whether its points stand alone, as simulations do beside a formula's line.</summary>
    public bool IsScatter { get; init; }

    /// <summary>Whether its points are rings that pick out those of other curves.</summary>
    public bool IsHighlight { get; init; }
}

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

    // In pixels, so that two rows of charts fit a screen.
    private const int PlotHeight = 300;

    // A line of the legend's text, with its spacing.
    private const int LegendRowHeight = 17;

    /// <summary>Up to <see cref="Palette.Size"/> curves, or null if no figure is above zero.</summary>
    public static Chart? Of(string title, Axis across, Metric metric, IReadOnlyList<Curve> curves, Stroke stroke)
    {
        Axis Up(double[] all) =>
            Plot.IsSpread(all)
                ? Plot.Log(AxisPosition.Left, metric.Title, Dimension.Of(metric), all.Min(), all.Max())
                : Plot.Linear(AxisPosition.Left, metric.Title, Dimension.Of(metric), all.Max() * 1.08);
        return Of(title, across, Up, curves, stroke);
    }

    /// <summary>The same, with an upright axis that the caller makes for all the figures.</summary>
    public static Chart? Of(
        string title,
        Axis across,
        Func<double[], Axis> up,
        IReadOnlyList<Curve> curves,
        Stroke stroke
    )
    {
        double[] all = [.. curves.SelectMany(curve => curve.Points).Select(point => point.Y).OfType<double>()];
        if (!all.Any(value => value > 0))
        {
            return null;
        }

        PlotModel model = Plot.Model(title);
        model.Axes.Add(across);
        model.Axes.Add(up(all));
        foreach ((int index, Curve curve) in curves.Index())
        {
            if (curve.Points.Any(point => point.Y is not null))
            {
                model.Series.Add(Line(curve, index, curves.Count, stroke));
            }
        }

        return Plot.Draw(model, Plot.Half, PlotHeight + (LegendRowHeight * LegendRows(model)));
    }

    private static LineSeries Line(Curve curve, int index, int curveCount, Stroke stroke)
    {
        bool isCrowded = curve.Points.Count(point => point.Y is not null) > MostMarkers;
        bool hasMarkers = stroke == Stroke.Markers || (stroke == Stroke.LinesAndMarkers && !isCrowded);
        var line = new LineSeries
        {
            Title = Plot.Text(curve.Name, 60),
            Color = stroke == Stroke.Markers ? OxyColors.Transparent : Palette.Colour(index),
            Dashes = Palette.Dash(index),
            MarkerType = hasMarkers ? Palette.Marker(index) : MarkerType.None,
            MarkerFill = Palette.Colour(index),
            MarkerStroke = Palette.Colour(index),
            MarkerStrokeThickness = 1.5,
            MarkerSize = 3.5,
        };

        if (curve.IsScatter)
        {
            (line.Color, line.MarkerType, line.MarkerSize) = (OxyColors.Transparent, Palette.Marker(index), 4.5);
        }

        if (curve.IsHighlight)
        {
            (line.Color, line.MarkerType, line.MarkerSize) = (OxyColors.Transparent, MarkerType.Circle, 8);
            (line.MarkerFill, line.MarkerStroke) = (OxyColors.Transparent, OxyColors.Black);
        }

        // Markers over one name stand side by side, so that equal figures do not hide one another.
        double aside = stroke == Stroke.Markers ? 0.07 * (index - ((curveCount - 1) / 2.0)) : 0;
        line.Points.AddRange(
            curve.Points.Select(point => point.Y is { } y ? new DataPoint(point.X + aside, y) : DataPoint.Undefined)
        );
        return line;
    }

    // The legend takes its room from the plot. An entry's symbol and gaps are 50 pixels wide.
    private static int LegendRows(PlotModel model)
    {
        double widestEntry = model.Series.Max(line => 50 + SvgCanvas.Width(line.Title, model.DefaultFontSize));
        double entriesInRow = Math.Max(1, Math.Floor((Plot.Half - 110) / widestEntry));
        return (int)Math.Ceiling(model.Series.Count / entriesInRow);
    }
}
