using IndexSim.Core;

namespace IndexSim.Models;

public enum FilePriority
{
    /// <summary>The fewest overlapping bytes below, per byte of its own.</summary>
    LeastOverlap,

    /// <summary>The next in key order, as in LevelDB.</summary>
    RoundRobin,
    Largest,

    /// <summary>The one whose oldest entry is oldest.</summary>
    Oldest,

    /// <summary>The one whose newest entry is oldest.</summary>
    Coldest,
}

/// <summary>The settings of leveled compaction.</summary>
public sealed record LeveledSettings
{
    [Setting("The target size of the level that L0 compacts into.", Unit.Bytes, Min = 64)]
    public long BaseLevelSize { get; init; } = 256 * Size.MiB;

    [Setting(
        "Whether targets are worked out from the largest level upwards, "
            + "which keeps space amplification near 1 + 1 / fanout."
    )]
    public bool DynamicLevels { get; init; } = true;

    [Setting("With fixed targets, whether L0 is also compacted once it holds baseLevelSize, however few its files.")]
    public bool L0BySize { get; init; } = true;

    [Setting("The most levels, L0 included.", Min = 2, Max = 100)]
    public int Levels { get; init; } = 24;

    [Setting("Which file of a level is compacted next.")]
    public FilePriority FilePriority { get; init; }

    [Setting("Whether output files end where files of the level below do, which makes their own compaction cheaper.")]
    public bool AlignFiles { get; init; } = true;

    [Setting(
        "The most that one compaction should come to read. By default 25 files, as in RocksDB.",
        Unit.Bytes,
        Min = 64
    )]
    public long? MaxCompactionSize { get; init; }

    // Compaction debt can add a multiple of the data while writers outrun it.
    internal double SpaceNeeded(LsmSettings lsm, DataSettings data, double runSize) =>
        (runSize * (DynamicLevels ? 1.3 + (1 / (lsm.Fanout - 1)) : 2.5))
        + Math.Min(runSize, lsm.DebtSlowdown)
        + lsm.SpaceInFlight(data)
        + BaseLevelSize;
}
