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

    [Setting("The most levels, L0 included.", Min = 2, Max = 100)]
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

    internal FilePickerSettings Picker => CustomFilePicker ?? FilePickerSettings.Of(FilePriority);
}
