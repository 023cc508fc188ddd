using System.Text;
using System.Xml.Linq;
using IndexSim.Core;
using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html;

/// <summary>Blocks as one page. It is built as a tree of elements, so that no text can become markup.</summary>
internal static class HtmlWriter
{
    // The page needs no script and no other file, so the browser is told to allow none.
    private const string Policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

    // A browser does not unescape a style sheet, so this one has no angle brackets or ampersands.
    private const string Style = """
        body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
            max-width: 1120px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
        h1 { margin-bottom: .2em } h2 { margin-top: 1.8em; border-bottom: 1px solid #ccc } li { margin: .3em 0 }
        a { color: #0072b2 } nav a { margin-right: 1.2em; display: inline-block }
        summary { cursor: pointer; font-weight: 600; margin: .6em 0 }
        table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
        th, td { padding: .25em .5em; text-align: left; border-bottom: 1px solid #e4e4e4 }
        th { vertical-align: bottom; border-color: #888 }
        .figure { text-align: right } td { white-space: nowrap } td:last-child { white-space: normal; min-width: 6em }
        dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1em } dt { color: #555 } dd { margin: 0 }
        .sheet { overflow-x: auto; margin: 1em 0 }
        .listing { overflow-x: auto; background: #f4f4f4; padding: .5em } code { display: block; white-space: pre }
        .gallery { display: flex; flex-wrap: wrap; gap: 0 16px }
        figure { margin: .8em 0; width: fit-content; max-width: 100%; break-inside: avoid }
        svg { display: block; max-width: 100%; height: auto }
        figcaption { text-align: right; font-size: 12px }
        @media print { nav, figcaption { display: none } }
        """;

    public static string Page(
        string title,
        IEnumerable<Block> opening,
        IReadOnlyList<Section> sections,
        string style = Style
    )
    {
        XElement body = Box(
            "body",
            Text("h1", title),
            opening.Select(Element),
            Box("nav", sections.Select(Link)),
            sections.Select(SectionElement)
        );
        var page = new XElement("html", new XAttribute("lang", "en"), Head(title, style), body);
        return $"<!DOCTYPE html>\n{Write(page)}\n";
    }

    /// <summary>
    /// Blocks for a page that has a style sheet of its own. A wide table can be scrolled by keyboard.
    /// </summary>
    public static string Fragment(IEnumerable<Block> blocks)
    {
        XElement all = Box("div", blocks.Select(Element));
        foreach (XElement table in all.Descendants("table"))
        {
            table.Parent!.SetAttributeValue("tabindex", 0);
        }

        return Write(all);
    }

    /// <summary>Users' text without the characters that XML cannot hold.</summary>
    public static string Clean(string text) =>
        string.Concat(
            text.EnumerateRunes()
                .Select(rune => Rune.IsControl(rune) || rune.Value is 0xFFFE or 0xFFFF ? " " : rune.ToString())
        );

    private static XElement Head(string title, string style) =>
        new(
            "head",
            new XElement("meta", new XAttribute("charset", "utf-8")),
            Meta("http-equiv", "Content-Security-Policy", Policy),
            Meta("name", "viewport", "width=device-width, initial-scale=1"),
            Text("title", title),
            new XElement("style", style)
        );

    private static XElement Meta(string attribute, string name, string content) =>
        new("meta", new XAttribute(attribute, name), new XAttribute("content", content));

    private static XElement Link(Section section) =>
        Text("a", section.Title, new XAttribute("href", "#" + Slug(section.Title)));

    private static XElement SectionElement(Section section) =>
        Box(
            "section",
            new XAttribute("id", Slug(section.Title)),
            Text("h2", section.Title),
            section.Blocks.Select(Element)
        );

    private static XElement? Element(Block block) =>
        block switch
        {
            Heading heading => Text("h3", heading.Text),
            Paragraph paragraph => Text("p", paragraph.Text),
            Listing listing => Box("div", Class("listing"), listing.Lines.Select(line => Text("code", line))),
            Bullets bullets => Box("ul", bullets.Items.Select(item => Text("li", item))),
            Facts facts => Box("dl", facts.Rows.Select(row => new[] { Text("dt", row.Label), Text("dd", row.Text) })),
            Sheet sheet => Table(sheet),
            Chart chart => Box("figure", chart.Svg, Box("figcaption", SaveLink(chart))),
            Gallery gallery => Box("div", Class("gallery"), gallery.Charts.Select(Element)),
            Readout readout => Box(
                "dl",
                Class("readout"),
                readout.Figures.Select(one => Box("div", Text("dt", one.Label), Text("dd", one.Figure)))
            ),
            Boxes boxes => Box("div", boxes.Rows.Select((_, row) => Level(boxes, row))),
            SideBySide side => Box(
                "div",
                Class("side-by-side"),
                side.Columns.Select(column => Box("div", column.Select(Element)))
            ),
            Fold fold => Box(
                "details",
                fold.IsOpen ? new XAttribute("open", "") : null,
                Text("summary", fold.Caption),
                fold.Blocks.Select(Element)
            ),
            _ => null,
        };

    private static XElement Level(Boxes picture, int place)
    {
        PictureRow row = picture.Rows[place];
        bool IsVisited(int box) =>
            picture.Trail.Any(visit => visit.Row.GetOffset(picture.Rows.Count) == place && visit.Box == box);
        XElement Cell(string name) =>
            Text(
                name.TrimStart('~') == picture.Marked ? "mark" : "span",
                name,
                name == PictureRow.Dead ? Class("dead") : null
            );
        IEnumerable<XElement> boxes = row.Boxes.Select(
            (box, i) => Box("span", Class(IsVisited(i) ? "box visited" : "box"), box.Select(Cell))
        );
        return Box("div", Class("level"), Text("b", row.Label), Box("div", boxes));
    }

    private static XElement Table(Sheet sheet)
    {
        XElement Row(string tag, IEnumerable<string> cells) =>
            Box("tr", cells.Select((cell, column) => Text(tag, cell, sheet.IsFigure(column) ? Class("figure") : null)));
        return Box(
            "div",
            Class("sheet"),
            Box(
                "table",
                Box("thead", Row("th", sheet.Headers.Select((_, column) => sheet.Header(column)))),
                Box("tbody", sheet.Rows.Select(row => Row("td", row)))
            )
        );
    }

    private static XElement SaveLink(Chart chart) =>
        Text(
            "a",
            "Save SVG",
            new XAttribute("download", Slug(chart.Title) + ".svg"),
            new XAttribute(
                "href",
                "data:image/svg+xml;base64," + Convert.ToBase64String(Encoding.UTF8.GetBytes(Write(chart.Svg)))
            )
        );

    private static XElement Text(string tag, string text, params XAttribute?[] attributes) =>
        new(tag, attributes, Clean(text));

    // The empty text forces an end tag: HTML reads <div /> as an element that is still open.
    private static XElement Box(string tag, params object?[] content) => new(tag, "", content);

    private static XAttribute Class(string name) => new("class", name);

    private static string Write(XElement element) =>
        element.ToString(SaveOptions.DisableFormatting).ReplaceLineEndings("\n");

    private static string Slug(string text)
    {
        string spaced = string.Concat(text.Select(letter => char.IsAsciiLetterOrDigit(letter) ? letter : ' '));
        return string.Join('-', spaced.ToLowerInvariant().Split(' ', StringSplitOptions.RemoveEmptyEntries));
    }
}
