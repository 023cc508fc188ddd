using System.Xml.Linq;
using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Html;

// The kinds of block that only a report has.
internal sealed record Bullets(IReadOnlyList<string> Items) : Block;

internal sealed record Chart(string Title, XElement Svg) : Block;

/// <summary>Small charts, side by side as far as the window allows.</summary>
internal sealed record Gallery(IReadOnlyList<Chart> Charts) : Block;

/// <summary>Blocks under a caption that the reader can open and close.</summary>
internal sealed record Fold(string Caption, bool IsOpen, IReadOnlyList<Block> Blocks) : Block;

internal sealed record Section(string Title, IReadOnlyList<Block> Blocks);
