using OxyPlot;
using OxyPlot.Annotations;
using OxyPlot.Axes;
using OxyPlot.Series;

namespace IndexSim.Reports.Html.Charts;

/// <summary>A figure for each row of a chart; null where it does not apply.</summary>
internal sealed record RowSeries(string Name, Dimension Dimension, IReadOnlyList<double?> Values)
{
    /// <summary>As a part of a bar, its place in the palette if that has to be the same in every chart.</summary>
    public int? Look { get; init; }
}

/// <summary>
/// Charts with a labelled row for each result. They grow downwards, so that many names stay readable.
/// </summary>
internal static class RowChart
{
    // In pixels: a line of text, and a gap between the bars.
    private const int RowHeight = 22;

    /// <summary>A panel of bars for each series, side by side.</summary>
    public static Chart Panels(
        string title,
        IReadOnlyList<string> rows,
        IReadOnlyList<RowSeries> panels,
        int width = Plot.Wide
    )
    {
        PlotModel model = Frame(title, rows, hasLegend: false);
        foreach ((int index, RowSeries panel) in panels.Index())
        {
            // The room to the right of the longest bar is for its figure.
            Axis axis = Plot.Linear(
                AxisPosition.Bottom,
                panel.Name,
                panel.Dimension,
                (panel.Values.Max() ?? 0) * (1.1 + (0.08 * panels.Count)),
                ticks: 4
            );
            axis.Key = panel.Name;
            axis.StartPosition = (double)index / panels.Count;
            axis.EndPosition = ((index + 1.0) / panels.Count) - 0.025;
            model.Axes.Add(axis);
            model.Series.Add(Bars(panel, Palette.Colour(index), axis));
            Annotate(model, axis, panel.Values.Select(value => (value ?? 0, panel.Dimension.Text(value))));
        }

        return Plot.Draw(model, width, Height(rows));
    }

    /// <summary>One bar for each row, made of the parts.</summary>
    public static Chart Stacked(
        string title,
        string axisName,
        IReadOnlyList<string> rows,
        IReadOnlyList<RowSeries> parts
    )
    {
        PlotModel model = Frame(title, rows, hasLegend: true);
        model.Legends[0].LegendFontSize = 14;
        double[] totals = [.. rows.Select((_, row) => parts.Sum(part => part.Values[row] ?? 0))];
        Axis axis = Plot.Linear(AxisPosition.Bottom, axisName, parts[0].Dimension, totals.Max() * 1.12);
        model.Axes.Add(axis);
        foreach ((int index, RowSeries part) in parts.Index())
        {
            BarSeries bars = Bars(part, Palette.StandIn(part.Look ?? index), axis);
            bars.IsStacked = true;
            model.Series.Add(bars);
        }

        Annotate(model, axis, totals.Select(total => (total, parts[0].Dimension.Text(total))));
        Chart chart = Plot.Draw(model, Plot.Wide, Height(rows) + 30 + (parts.Count / 6 * 18));
        Palette.Hatch(chart.Svg, Math.Max(parts.Count, parts.Max(part => part.Look + 1) ?? 0));
        return chart;
    }

    /// <summary>A marker for each series in each row, on a logarithmic axis. Some figure must be above zero.</summary>
    public static Chart Dots(string title, string axisName, IReadOnlyList<string> rows, IReadOnlyList<RowSeries> series)
    {
        PlotModel model = Frame(title, rows, hasLegend: true);
        double[] all = [.. series.SelectMany(one => one.Values).OfType<double>().Where(value => value > 0)];
        model.Axes.Add(Plot.Log(AxisPosition.Bottom, axisName, series[0].Dimension, all.Min(), all.Max()));
        model.Axes[0].ExtraGridlines = [.. rows.Select((_, row) => (double)row)];
        model.Axes[0].ExtraGridlineColor = OxyColor.FromAColor(30, OxyColors.Black);
        foreach ((int index, RowSeries one) in series.Index())
        {
            var dots = new ScatterSeries
            {
                Title = Plot.Text(one.Name),
                MarkerType = Palette.Marker(index),
                MarkerFill = Palette.Colour(index),
                MarkerSize = 5 - (index * 0.4),
            };
            dots.Points.AddRange(
                one.Values.Index()
                    .Where(row => row.Item > 0)
                    .Select(row => new ScatterPoint(row.Item!.Value, row.Index))
            );
            model.Series.Add(dots);
        }

        return Plot.Draw(model, Plot.Wide, Height(rows) + 30);
    }

    /// <summary>A small chart of bars on an axis that other charts share, each with a note at its end.</summary>
    public static Chart Noted(
        string title,
        IReadOnlyList<string> rows,
        RowSeries series,
        IEnumerable<string> notes,
        Axis axis
    )
    {
        PlotModel model = Frame(title, rows, hasLegend: false);
        model.PlotMargins = new OxyThickness(70, double.NaN, 90, double.NaN);
        model.Axes.Add(axis);
        BarSeries bars = Bars(series, Palette.Colour(0), axis);
        bars.BaseValue = axis.Minimum;
        model.Series.Add(bars);
        Annotate(model, axis, series.Values.Zip(notes, (value, note) => (value ?? axis.Minimum, note)));
        return Plot.Draw(model, Plot.Half, Height(rows));
    }

    private static int Height(IReadOnlyList<string> rows) => 100 + (rows.Count * RowHeight);

    private static PlotModel Frame(string title, IReadOnlyList<string> rows, bool hasLegend)
    {
        PlotModel model = Plot.Model(title, hasLegend);
        var axis = new CategoryAxis
        {
            Position = AxisPosition.Left,
            StartPosition = 1,
            EndPosition = 0,
            TickStyle = TickStyle.None,
            GapWidth = 0.4,
            Minimum = -0.5,
            Maximum = rows.Count - 0.5,
        };
        axis.Labels.AddRange(rows.Select(row => Plot.Text(row)));
        model.Axes.Add(axis);
        return model;
    }

    private static BarSeries Bars(RowSeries series, OxyColor fill, Axis axis)
    {
        var bars = new BarSeries
        {
            Title = Plot.Text(series.Name),
            FillColor = fill,
            XAxisKey = axis.Key,
        };
        bars.Items.AddRange(
            series.Values.Index().Where(row => row.Item > 0).Select(row => new BarItem(row.Item!.Value, row.Index))
        );
        return bars;
    }

    private static void Annotate(PlotModel model, Axis axis, IEnumerable<(double At, string Text)> notes)
    {
        foreach ((int row, (double at, string text)) in notes.Index())
        {
            model.Annotations.Add(
                new TextAnnotation
                {
                    Text = text,
                    TextPosition = new DataPoint(at, row),
                    XAxisKey = axis.Key,
                    Offset = new ScreenVector(4, 0),
                    TextHorizontalAlignment = HorizontalAlignment.Left,
                    TextVerticalAlignment = VerticalAlignment.Middle,
                    StrokeThickness = 0,
                    FontSize = 11,
                }
            );
        }
    }
}
