using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of universal compaction. The defaults are RocksDB's.</summary>
public sealed record UniversalSettings
{
    [Setting(
        "Universal: a run joins a merge if it is at most this much larger than the newer runs together.",
        Unit.Number,
        Max = 1e8
    )]
    public double SizeRatio { get; init; } = 0.01;

    [Setting("Universal: the fewest runs in a merge.", Min = 2)]
    public long MinMergeWidth { get; init; } = 2;

    [Setting("Universal: the most runs in a merge, other than one of everything. By default, any number.", Min = 2)]
    public long? MaxMergeWidth { get; init; }

    [Setting(
        "Universal: whether runs that do not overlap are joined without being rewritten, if a level is free for them."
    )]
    public bool MovesRuns { get; init; }
}
