using System.Xml.Linq;
using IndexSim.Core;
using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html;

// The kinds of block that only a report or the laboratory has.
internal sealed record Bullets(IReadOnlyList<string> Items) : Block;

internal sealed record Chart(string Title, XElement Svg) : Block;

/// <summary>Small charts, side by side as far as the window allows.</summary>
internal sealed record Gallery(IReadOnlyList<Chart> Charts) : Block;

/// <summary>Blocks under a caption that the reader can open and close.</summary>
internal sealed record Fold(string Caption, bool IsOpen, IReadOnlyList<Block> Blocks) : Block;

/// <summary>A few headline figures, in large type.</summary>
internal sealed record Readout(IReadOnlyList<(string Label, string Figure)> Figures) : Block;

/// <summary>A small structure, with a box for each page, file or block.</summary>
internal sealed record Boxes(IReadOnlyList<PictureRow> Rows) : Block
{
    /// <summary>The key to pick out wherever it lies.</summary>
    public string? Marked { get; init; }

    /// <summary>The boxes at which a get looked.</summary>
    public IReadOnlyList<Visit> Trail { get; init; } = [];
}

internal sealed record SideBySide(IReadOnlyList<IReadOnlyList<Block>> Columns) : Block;

internal sealed record Section(string Title, IReadOnlyList<Block> Blocks);
