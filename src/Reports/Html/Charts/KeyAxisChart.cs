using System.Globalization;
using IndexSim.Core;
using OxyPlot;
using OxyPlot.Annotations;
using OxyPlot.Axes;

namespace IndexSim.Reports.Html.Charts;

/// <summary>A tiny LSM tree's files as bars along the keys, so that one can see which of them overlap.</summary>
internal static class KeyAxisChart
{
    // In pixels. It has to fit one of three columns.
    private const int Width = 380;
    private const int RowHeight = 26;

    /// <param name="rows">The tree's picture, whose names are keys.</param>
    /// <param name="keys">How many keys there can be.</param>
    /// <param name="marked">A key to draw a line at.</param>
    public static Chart Of(IReadOnlyList<PictureRow> rows, int keys, int? marked)
    {
        PlotModel model = Plot.Model("Where the files lie", hasLegend: false);
        var across = new LinearAxis
        {
            Minimum = -1,
            Maximum = keys,
            MajorStep = 10,
        };
        model.Axes.Add(Plot.Styled(across, AxisPosition.Bottom, "Key"));
        model.Axes.Add(
            new CategoryAxis
            {
                Position = AxisPosition.Left,
                StartPosition = 1,
                EndPosition = 0,
                ItemsSource = rows.Select(row => row.Label).ToList(),
                TickStyle = TickStyle.None,
                Minimum = -0.5,
                Maximum = rows.Count - 0.5,
            }
        );
        foreach ((int place, PictureRow row) in rows.Index())
        {
            foreach (int[] file in row.Boxes.Select(box => box.Select(KeyOf).ToArray()))
            {
                model.Annotations.Add(
                    new RectangleAnnotation
                    {
                        MinimumX = file[0] - 0.4,
                        MaximumX = file[^1] + 0.4,
                        MinimumY = place - 0.3,
                        MaximumY = place + 0.3,
                        Fill = Palette.Colour(0),
                    }
                );
            }
        }

        if (marked is { } key)
        {
            model.Annotations.Add(
                new LineAnnotation
                {
                    Type = LineAnnotationType.Vertical,
                    X = key,
                    Color = Palette.Colour(1),
                    StrokeThickness = 3,
                    LineStyle = LineStyle.Solid,
                }
            );
        }

        return Plot.Draw(model, Width, 90 + (rows.Count * RowHeight));
    }

    private static int KeyOf(string name) => int.Parse(name.TrimStart('~'), CultureInfo.InvariantCulture);
}
