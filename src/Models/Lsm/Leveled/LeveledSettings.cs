using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Models.Lsm.Picking;

namespace IndexSim.Models;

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

    [Setting("The most levels, L0 included. Leveled compaction has two at least.", Min = 1, Max = 100)]
    public int Levels { get; init; } = 24;

    [Setting("Which file of a level is compacted next.")]
    [Policy(nameof(CustomFilePicker))]
    public FilePriority FilePriority { get; init; }

    /// <summary>A picker that takes the place of <see cref="FilePriority"/>.</summary>
    public FilePickerSettings? CustomFilePicker { get; init; }

    [Setting("Whether output files end where files of the level below do, which makes their own compaction cheaper.")]
    public bool AlignFiles { get; init; } = true;

    [Setting(
        "The most that one compaction should come to read. By default 25 files, as in RocksDB.",
        Unit.Bytes,
        Min = 64
    )]
    public long? MaxCompactionSize { get; init; }

    [Setting(
        "The files of each level below the first are this many times as large as those above.",
        Min = 1,
        Max = 1000
    )]
    public int FileSizeMultiplier { get; init; } = 1;

    [Setting(
        "Whether L0's files merge among themselves while the level below is over twenty times their size, "
            + "or twice the fanout if that is more. RocksDB does so from 9.0 on."
    )]
    public bool MergesSmallL0 { get; init; }

    [Setting("A flushed file that overlaps nothing goes down as far as this level. LevelDB's is 2.", Max = 100)]
    public int DeepestFlushLevel { get; init; }

    [Setting("Whether a file is compacted once many gets have looked in it and had to go on, as in LevelDB.")]
    public bool SeekCompaction { get; init; }

    [Setting(
        "With round robin, whether a compaction takes as many files as its level is over its target, as in RocksDB. "
            + "If not, it takes one."
    )]
    public bool SweepsExcess { get; init; }

    internal int LevelCount => Math.Max(Levels, 2);

    internal FilePickerSettings Picker => CustomFilePicker ?? FilePickerSettings.Of(FilePriority);
}
