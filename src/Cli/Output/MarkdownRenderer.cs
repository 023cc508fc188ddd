namespace IndexSim.Cli;

/// <summary>Writes a document as GitHub's Markdown.</summary>
internal static class MarkdownRenderer
{
    public static void Write(Document document, TextWriter text) =>
        text.WriteLine(
            string.Join(
                "\n\n",
                document.Blocks.Select(block =>
                    block switch
                    {
                        Heading heading => $"### {Escape(heading.Text)}",
                        Paragraph paragraph => Escape(paragraph.Text),
                        Facts facts => string.Join(
                            '\n',
                            facts.Rows.Select(row =>
                                $"- {(row.Label.Length == 0 ? "" : Escape(row.Label) + ": ")}{Escape(row.Text)}"
                            )
                        ),
                        _ => ToTable((Sheet)block),
                    }
                )
            )
        );

    private static string ToTable(Sheet sheet)
    {
        static string Line(IEnumerable<string> cells) => $"| {string.Join(" | ", cells)} |";
        IEnumerable<int> columns = Enumerable.Range(0, sheet.Headers.Count);
        return string.Join(
            '\n',
            [
                Line(columns.Select(i => Escape(sheet.Header(i)))),
                Line(columns.Select(i => sheet.IsFigure(i) ? "---:" : "---")),
                .. sheet.Rows.Select(row => Line(row.Select(Escape))),
            ]
        );
    }

    private static string Escape(string text) =>
        string.Concat(
            Terminal
                .Harmless(text)
                .Select(letter =>
                    "\\`*_[]<>|&#~$".Contains(letter, StringComparison.Ordinal) ? $"\\{letter}" : $"{letter}"
                )
        );
}
