namespace IndexSim.Reports.Documents;

/// <summary>Writes a document as GitHub's Markdown.</summary>
internal static class MarkdownRenderer
{
    private const string Punctuation = "\\`*_[]<>|&#~$";

    public static string Render(IEnumerable<Block> blocks) => string.Join("\n\n", blocks.Select(Render)) + "\n";

    private static string Render(Block block) =>
        block switch
        {
            Heading heading => $"### {Escape(heading.Text)}",
            Paragraph paragraph => Escape(paragraph.Text),
            Listing listing => string.Join('\n', listing.Lines.Select(line => $"    {PlainText.Sanitise(line)}")),
            Facts facts => string.Join('\n', facts.Rows.Select(ToBullet)),
            _ => ToTable((Sheet)block),
        };

    private static string ToBullet((string Label, string Text) fact) =>
        fact.Label.Length == 0 ? $"- {Escape(fact.Text)}" : $"- {Escape(fact.Label)}: {Escape(fact.Text)}";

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

    private static string Escape(string text) => string.Concat(PlainText.Sanitise(text).Select(Escape));

    private static string Escape(char letter) =>
        Punctuation.Contains(letter, StringComparison.Ordinal) ? $"\\{letter}" : $"{letter}";
}
