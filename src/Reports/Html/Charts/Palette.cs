using System.Xml.Linq;
using OxyPlot;

namespace IndexSim.Reports.Html.Charts;

/// <summary>
/// Okabe and Ito's colours for colour-blind readers, each with a dash, a marker and a hatching so that colour is never
/// the only cue.
/// </summary>
internal static class Palette
{
    // Their yellow is left out: it is too faint on white.
    private static readonly string[] Colours =
    [
        "#0072B2",
        "#E69F00",
        "#009E73",
        "#D55E00",
        "#56B4E9",
        "#CC79A7",
        "#000000",
    ];
    private static readonly double[]?[] Dashes =
    [
        null,
        [8, 3],
        [3, 2],
        [10, 2, 2, 2],
        [14, 4],
        [5, 5],
        [8, 2, 2, 2, 2, 2],
    ];
    private static readonly string[] Hatchings = ["", "M0 8L8 0", "M0 0L8 8", "M0 4H8", "M0 8L8 0M0 0L8 8", "M3 4H5"];
    private static readonly MarkerType[] Markers =
    [
        MarkerType.Circle,
        MarkerType.Square,
        MarkerType.Triangle,
        MarkerType.Diamond,
        MarkerType.Cross,
        MarkerType.Plus,
        MarkerType.Star,
    ];

    /// <summary>How many lines one chart can tell apart.</summary>
    public static int Size => Colours.Length;

    public static OxyColor Colour(int series) => OxyColor.Parse(Colours[series % Size]);

    public static double[]? Dash(int series) => Dashes[series % Size];

    public static MarkerType Marker(int series) => Markers[series % Size];

    /// <summary>
    /// OxyPlot has no patterns, so a hatched series is drawn in a stand-in colour that <see cref="Hatch"/> replaces.
    /// </summary>
    public static OxyColor StandIn(int series) => OxyColor.FromRgb(1, 2, (byte)series);

    public static void Hatch(XElement svg, int count)
    {
        static XElement Element(string name, params (string Name, object Value)[] attributes) =>
            new(Plot.Svg + name, attributes.Select(one => new XAttribute(one.Name, one.Value)));
        for (int series = 0; series < count; series++)
        {
            XElement pattern = Element(
                "pattern",
                ("id", $"hatch{series}"),
                ("width", 8),
                ("height", 8),
                ("patternUnits", "userSpaceOnUse")
            );
            pattern.Add(
                Element("rect", ("width", 8), ("height", 8), ("fill", Colours[series % Size])),
                Element("path", ("d", "M0 0" + Hatchings[series % Hatchings.Length]), ("stroke", "white"))
            );
            svg.Add(pattern);
            foreach (XAttribute style in svg.Descendants().Attributes("style"))
            {
                style.Value = style.Value.Replace(
                    $"rgb(1,2,{series})",
                    $"url(#hatch{series})",
                    StringComparison.Ordinal
                );
            }
        }
    }
}
