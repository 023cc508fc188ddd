namespace IndexSim.Reports.Documents;

/// <summary>One part of a document. A block holds plain text, which whoever shows it has to escape.</summary>
public abstract record Block;

public sealed record Heading(string Text) : Block;

public sealed record Paragraph(string Text) : Block
{
    /// <summary>Whether a terminal always leaves a line before it, as in running prose.</summary>
    public bool StandsApart { get; init; }
}

/// <summary>Lines to be copied, which are never wrapped.</summary>
public sealed record Listing(IReadOnlyList<string> Lines) : Block;

/// <summary>Labels with text beside them, which wraps in its own column.</summary>
public sealed record Facts(IReadOnlyList<(string Label, string Text)> Rows) : Block;

/// <summary>
/// A table of text. A column whose header starts with &gt; holds figures, and is aligned to the right.
/// </summary>
public sealed record Sheet(IReadOnlyList<string> Headers, IReadOnlyList<IReadOnlyList<string>> Rows) : Block
{
    public bool IsFigure(int column) => Headers[column].StartsWith('>');

    public string Header(int column) => Headers[column].TrimStart('>');
}
