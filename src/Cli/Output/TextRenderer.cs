using IndexSim.Reports.Documents;
using Spectre.Console;
using Spectre.Console.Rendering;
using Paragraph = IndexSim.Reports.Documents.Paragraph;

namespace IndexSim.Cli.Output;

/// <summary>Lays a document out for a terminal.</summary>
internal static class TextRenderer
{
    private static readonly Style Bold = new(decoration: Decoration.Bold);

    /// <summary>The same layout with no colour, for a file.</summary>
    public static string Render(Document document)
    {
        using var text = new StringWriter { NewLine = "\n" };
        Write(document, Terminal.Plain(text));
        return text.ToString();
    }

    public static void Write(Document document, IAnsiConsole console)
    {
        foreach ((int i, Block block) in document.Blocks.Index())
        {
            if (i > 0 && NeedsBlankLine(document.Blocks[i - 1], block))
            {
                console.WriteLine();
            }

            IRenderable content = block switch
            {
                Heading heading => new Text(PlainText.Sanitise(heading.Text), Bold),
                Paragraph paragraph => new Text(PlainText.Sanitise(paragraph.Text)),
                Facts facts => ToGrid(facts),
                Listing listing => new Unwrapped(listing),
                _ => ToTable((Sheet)block, console.Profile.Width),
            };
            WriteTrimmed(content, console);
        }
    }

    private static bool NeedsBlankLine(Block before, Block block) =>
        block switch
        {
            Facts => false,
            Paragraph { StandsApart: false } => before is Sheet or Facts or Listing,
            _ => true,
        };

    private static Grid ToGrid(Facts facts)
    {
        var grid = new Grid();
        grid.AddColumn(new GridColumn { NoWrap = true, Padding = new Padding(2, 0, 2, 0) });
        grid.AddColumn(new GridColumn { Padding = new Padding(0) });
        foreach ((string label, string text) in facts.Rows)
        {
            grid.AddRow(new Text(PlainText.Sanitise(label)), new Text(PlainText.Sanitise(text)));
        }

        return grid;
    }

    private static Unsqueezed ToTable(Sheet sheet, int room)
    {
        int[] widths = ColumnWidths.Of(sheet, room);
        Table table = new Table().NoBorder();
        for (int i = 0; i < sheet.Headers.Count; i++)
        {
            table.AddColumn(
                new TableColumn(new Text(sheet.Header(i), Bold))
                {
                    Alignment = sheet.IsFigure(i) ? Justify.Right : Justify.Left,
                    Width = widths[i],
                    Padding = new Padding(0, 0, i == sheet.Headers.Count - 1 ? 0 : ColumnWidths.Gap, 0),
                }
            );
        }

        foreach (IReadOnlyList<string> row in sheet.Rows)
        {
            table.AddRow(row.Select(cell => new Text(PlainText.Sanitise(cell))));
        }

        return new Unsqueezed(table, ColumnWidths.Total(widths));
    }

    // Tables pad every line to their full width, which shows when the text is copied or compared.
    private static void WriteTrimmed(IRenderable content, IAnsiConsole console)
    {
        foreach (SegmentLine line in Segment.SplitLines(content.GetSegments(console)))
        {
            int last = line.FindLastIndex(segment => !string.IsNullOrWhiteSpace(segment.Text));
            foreach ((int i, Segment segment) in line.Take(last + 1).Index())
            {
                console.Write(
                    new Verbatim(new Segment(i == last ? segment.Text.TrimEnd() : segment.Text, segment.Style))
                );
            }

            console.WriteLine();
        }
    }

    // A table that is given less room than its columns need would break them anywhere.
    private sealed class Unsqueezed(IRenderable table, int width) : Renderable
    {
        protected override IEnumerable<Segment> Render(RenderOptions options, int maxWidth) =>
            table.Render(options, Math.Max(width, maxWidth));
    }

    private sealed class Unwrapped(Listing listing) : Renderable
    {
        protected override IEnumerable<Segment> Render(RenderOptions options, int maxWidth) =>
            listing.Lines.SelectMany(line => new[] { new Segment(PlainText.Sanitise(line)), Segment.LineBreak });
    }

    private sealed class Verbatim(Segment segment) : Renderable
    {
        protected override IEnumerable<Segment> Render(RenderOptions options, int maxWidth) => [segment];
    }
}
