using System.Globalization;
using System.Xml.Linq;
using OxyPlot;
using OxyPlot.Axes;
using OxyPlot.Legends;

namespace IndexSim.Reports.Html.Charts;

/// <summary>
/// What all charts share: the frame, the axes, and the way from OxyPlot to an SVG that stands alone or in a page.
/// </summary>
internal static class Plot
{
    /// <summary>The width of the page's text, in pixels, less a margin.</summary>
    public const int Wide = 1096;

    /// <summary>Two charts of this width and the gap between them make a wide one.</summary>
    public const int Half = 540;

    // On a linear axis, the smallest of figures this far apart could not be told from zero.
    private const double LogSpread = 50;

    public static XNamespace Svg { get; } = "http://www.w3.org/2000/svg";

    public static PlotModel Model(string title, bool hasLegend = true)
    {
        var model = new PlotModel
        {
            Title = Text(title, 90),
            TitleFontSize = 14,
            TitleHorizontalAlignment = TitleHorizontalAlignment.CenteredWithinView,
            ClipTitle = false,
            DefaultFont = "Arial",
            Background = OxyColors.White,
            PlotAreaBorderThickness = new OxyThickness(0),
            Padding = new OxyThickness(10, 8, 20, 8),
            Culture = CultureInfo.InvariantCulture,
            IsLegendVisible = hasLegend,
        };
        model.Legends.Add(
            new Legend
            {
                LegendPlacement = LegendPlacement.Outside,
                LegendPosition = LegendPosition.BottomLeft,
                LegendOrientation = LegendOrientation.Horizontal,
                LegendSymbolLength = 28,
                LegendItemSpacing = 14,
                LegendLineSpacing = 3,
                LegendPadding = 2,
            }
        );
        return model;
    }

    /// <summary>
    /// A user's text for a chart. OxyPlot would take ^{ and _{ for the start of a superscript and a subscript.
    /// </summary>
    public static string Text(string text, int most = 64) =>
        HtmlWriter
            .Clean(Labels.Shorten(text, most))
            .Replace("^{", "^\u200B{", StringComparison.Ordinal)
            .Replace("_{", "_\u200B{", StringComparison.Ordinal);

    public static bool IsSpread(IReadOnlyCollection<double> values) =>
        values.Count > 0 && values.Min() > 0 && values.Max() > LogSpread * values.Min();

    /// <summary>An axis from zero to the figure, with round ticks in the unit that its title names.</summary>
    public static Axis Linear(AxisPosition side, string name, Dimension dimension, double most, int ticks = 6)
    {
        most = most > 0 ? most : 1;
        (string unit, double size) = dimension.UnitFor(most);
        double rough = most / size / ticks;
        double power = Math.Pow(10, Math.Floor(Math.Log10(rough)));
        int multiple = (rough / power) switch
        {
            <= 1 => 1,
            <= 2 => 2,
            <= 5 => 5,
            _ => 10,
        };
        double step = size * power * multiple;
        return Styled(
            new LinearAxis
            {
                Minimum = 0,
                Maximum = most,
                MajorStep = step,
                MinorStep = step,
                LabelFormatter = value => Round(value / size),
            },
            side,
            $"{name} ({unit})"
        );
    }

    /// <summary>A logarithmic axis over the figures, which are all above zero.</summary>
    public static Axis Log(AxisPosition side, string name, Dimension dimension, double least, double most)
    {
        double step = LogStep(dimension, least, most);
        int first = (int)Math.Floor(Math.Log(least / 1.2, step));
        int last = (int)Math.Ceiling(Math.Log(most * 1.1, step));
        double[] ticks = [.. Enumerable.Range(first, last - first + 1).Select(power => Math.Pow(step, power))];
        return Styled(
            new LogTicks(ticks)
            {
                Minimum = ticks[0],
                Maximum = ticks[^1],
                LabelFormatter = value => LogLabel(dimension, value),
            },
            side,
            dimension.Units is [var only] ? $"{name} ({only.Name}, log scale)" : $"{name} (log scale)"
        );
    }

    public static Axis Styled(Axis axis, AxisPosition side, string title)
    {
        axis.Position = side;
        axis.Title = Text(title);
        axis.ClipTitle = false;
        axis.AxisTitleDistance = 8;
        axis.MinorTickSize = 0;
        axis.MajorTickSize = 4;
        axis.MajorGridlineStyle = LineStyle.Solid;
        axis.MajorGridlineColor = OxyColor.FromRgb(228, 228, 228);
        axis.AxislineStyle = LineStyle.Solid;
        axis.AxislineColor = OxyColors.Gray;
        axis.TicklineColor = OxyColors.Gray;
        return axis;
    }

    public static Chart Draw(PlotModel model, int width, int height)
    {
        XElement svg = SvgCanvas.Render(model, width, height);
        svg.Descendants().Attributes("font-family").Remove();
        svg.SetAttributeValue("font-family", "Arial, Helvetica, 'Liberation Sans', sans-serif");
        svg.SetAttributeValue("width", width);
        svg.SetAttributeValue("height", height);
        svg.SetAttributeValue("viewBox", $"0 0 {width} {height}");
        svg.SetAttributeValue("role", "img");
        svg.AddFirst(new XElement(Svg + "title", model.Title));
        return new Chart(model.Title, svg);
    }

    private static double LogStep(Dimension dimension, double least, double most)
    {
        if (dimension != Dimension.Bytes)
        {
            return 10;
        }

        if (most > 1e4 * least)
        {
            return 1024;
        }

        return most > 100 * least ? 32 : 4;
    }

    // Minutes and hours are no powers of ten, so a long time stays in seconds.
    private static string LogLabel(Dimension dimension, double value)
    {
        if (dimension.Units.Length == 1)
        {
            return Round(value);
        }

        bool isBinary = dimension == Dimension.Bytes;
        (string name, double size) = dimension.Units.LastOrDefault(
            unit => value >= 0.999 * unit.Size && (isBinary || unit.Size <= 1),
            dimension.Units[0]
        );
        return $"{Round(value / size)} {name}";
    }

    private static string Round(double value)
    {
        string format = value switch
        {
            >= 1e9 => "0,,,.##B",
            >= 1e6 => "0,,.##M",
            >= 1e4 => "0,.##k",
            _ => "0.#########",
        };
        return value.ToString(format, CultureInfo.InvariantCulture);
    }

    private sealed class LogTicks(double[] ticks) : LogarithmicAxis
    {
        public override void GetTickValues(
            out IList<double> majorLabelValues,
            out IList<double> majorTickValues,
            out IList<double> minorTickValues
        )
        {
            majorLabelValues = ticks;
            majorTickValues = ticks;
            minorTickValues = [];
        }
    }
}
