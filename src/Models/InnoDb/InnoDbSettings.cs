using IndexSim.Core;

namespace IndexSim.Models.InnoDb;

/// <summary>The rules by which InnoDB fills, splits and compresses its pages.</summary>
public sealed record InnoDbSettings
{
    [Setting(
        "Whether pages follow InnoDB's rules: a split or a merge reads both neighbours and logs the rows that move, "
            + "a large value has pages of its own, and a page that is cached compressed must fit compressedPageUnit."
    )]
    public bool InnoDbRules { get; init; }

    [Setting(
        "While more than this share of an index's compressions fail to fit, its leaves are split earlier and earlier. "
            + "0 is never.",
        Unit.Share
    )]
    public double CompressionFailureShare { get; init; } = 0.05;

    [Setting("The most of a leaf that is kept empty so that its compression does not fail.", Unit.Share, Max = 0.75)]
    public double CompressionPadShare { get; init; } = 0.5;
}
