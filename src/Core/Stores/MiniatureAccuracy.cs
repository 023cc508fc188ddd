namespace IndexSim.Core.Stores;

/// <summary>What is known from comparing a model's miniatures with its full-size runs.</summary>
public sealed record MiniatureAccuracy
{
    /// <summary>
    /// The largest error that was measured for most engines on flash at scale 32, in docs/miniature.md.
    /// </summary>
    public const double UsualError = 0.06;

    /// <summary>
    /// How far the real p99 may be from a miniature's, as a share of the miniature's. In docs/miniature.md, only
    /// those of InnoDB and a fractal tree at scale 256 are further off, and both are too high.
    /// </summary>
    public const double TailError = 0.5;

    /// <summary>
    /// The largest error in flash amplification in docs/miniature.md, apart from lsm-rolling's 28% at scale 256.
    /// </summary>
    public const double FlashError = 0.11;

    /// <summary>
    /// The largest error in counts and throughput. It leaves out where a run falls in a tiered LSM's cycle, which a
    /// figure's confidence interval covers.
    /// </summary>
    public double Error { get; init; } = UsualError;

    /// <summary>A sentence for every result of a miniature, if it is known to err in one direction.</summary>
    public string? Bias { get; init; }

    /// <summary>The features in use, such as "blob files", for which no comparison has been made.</summary>
    public IReadOnlyList<string> UncheckedFeatures { get; init; } = [];
}
