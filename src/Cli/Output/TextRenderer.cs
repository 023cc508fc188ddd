using Spectre.Console;
using Spectre.Console.Rendering;

namespace IndexSim.Cli;

/// <summary>Lays a document out for a terminal.</summary>
internal static class TextRenderer
{
    private static readonly Style Bold = new(decoration: Decoration.Bold);

    public static void Write(Document document, IAnsiConsole console)
    {
        foreach ((int i, Block block) in document.Blocks.Index())
        {
            if (i > 0 && block is not Facts && (block is not Paragraph || document.Blocks[i - 1] is Sheet or Facts))
            {
                console.WriteLine();
            }

            IRenderable content = block switch
            {
                Heading heading => new Text(Terminal.Harmless(heading.Text), Bold),
                Paragraph paragraph => new Text(Terminal.Harmless(paragraph.Text)),
                Facts facts => ToGrid(facts),
                _ => ToTable((Sheet)block),
            };
            WriteTrimmed(content, console);
        }
    }

    private static Grid ToGrid(Facts facts) =>
        facts.Rows.Aggregate(
            new Grid()
                .AddColumn(new GridColumn { NoWrap = true, Padding = new Padding(2, 0, 2, 0) })
                .AddColumn(new GridColumn { Padding = new Padding(0) }),
            (grid, row) => grid.AddRow(new Text(Terminal.Harmless(row.Label)), new Text(Terminal.Harmless(row.Text)))
        );

    private static Table ToTable(Sheet sheet)
    {
        Table table = new Table().NoBorder();
        for (int i = 0; i < sheet.Headers.Count; i++)
        {
            bool isShort = sheet.IsFigure(i) || sheet.Rows.All(row => row[i].Length <= 24);
            table.AddColumn(
                new TableColumn(new Text(sheet.Header(i), Bold))
                {
                    Alignment = sheet.IsFigure(i) ? Justify.Right : Justify.Left,
                    NoWrap = isShort,
                    Padding = new Padding(0, 0, i == sheet.Headers.Count - 1 ? 0 : 2, 0),
                }
            );
        }

        foreach (IReadOnlyList<string> row in sheet.Rows)
        {
            table.AddRow(row.Select(cell => new Text(Terminal.Harmless(cell))));
        }

        return table;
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

    private sealed class Verbatim(Segment segment) : Renderable
    {
        protected override IEnumerable<Segment> Render(RenderOptions options, int maxWidth) => [segment];
    }
}
