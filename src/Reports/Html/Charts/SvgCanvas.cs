using System.Xml.Linq;
using OxyPlot;

namespace IndexSim.Reports.Html.Charts;

/// <summary>OxyPlot's SVG writer, changed to suit a browser and a page with many charts.</summary>
internal sealed class SvgCanvas(Stream stream, int width, int height)
    : SvgRenderContext(
        stream,
        width,
        height,
        false,
        new PdfRenderContext(width, height, OxyColors.White),
        OxyColors.White
    )
{
    public static XElement Render(IPlotModel model, int width, int height)
    {
        using var stream = new MemoryStream();
        using var canvas = new SvgCanvas(stream, width, height);
        model.Update(true);
        model.Render(canvas, new OxyRect(0, 0, width, height));
        canvas.Complete();
        canvas.Flush();
        stream.Position = 0;
        return XElement.Load(stream);
    }

    /// <summary>
    /// A little over the width in Arial. OxyPlot's own figure is too small, so that labels overlap or are cut off.
    /// </summary>
    public static double Width(string text, double fontSize) =>
        fontSize
        * text.Sum(letter =>
            letter switch
            {
                'i' or 'j' or 'l' or 'f' or 't' or 'r' or ' ' or ',' or '.' or '-' or '(' or ')' => 0.33,
                'm' or 'w' or 'M' or 'W' or '%' or '@' or > '\u2000' => 1,
                >= 'A' and <= 'Z' => 0.74,
                _ => 0.58,
            }
        );

    public override OxySize MeasureText(string text, string fontFamily, double fontSize, double fontWeight) =>
        string.IsNullOrEmpty(text) ? OxySize.Empty : new(Width(text, fontSize), fontSize * 1.15);

    // Clip paths are numbered from 1 in every chart, so they would clash in a page. No series leaves its axes.
    protected override void SetClip(OxyRect clippingRectangle) { }

    protected override void ResetClip() { }
}
