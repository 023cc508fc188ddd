using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Models.Lsm.Jobs;

/// <summary>How fast an LSM's flushes and compactions may go. All of an engine's trees share these.</summary>
public sealed record JobSettings : IConditionalSettings
{
    [Setting("Threads that flush. A second one has work only while a second memtable is waiting.", Min = 1, Max = 64)]
    public int FlushThreads { get; init; } = 1;

    [Setting(
        "Whether only one compaction runs at a time until level 0 or the debt is on its way to slowing writes down."
    )]
    public bool ThreadsOnDemand { get; init; }

    [Setting(
        "The most threads that share one compaction, each with a range of its keys. "
            + "In a leveled tree, only a compaction out of level 0 is shared.",
        Min = 1,
        Max = 64
    )]
    public int Subcompactions { get; init; } = 1;

    [Setting(
        "How much a compaction reads with one request. A get that comes after the request waits behind all of it.",
        Unit.Bytes,
        Min = Size.Page,
        Max = 128 * Size.MiB
    )]
    public int CompactionReadSize { get; init; } = Size.StreamRequest;

    [Setting(
        "The most that flushes and compactions may write together, with flushes first. By default there is no limit.",
        Unit.BytesPerSecond,
        Min = Size.KiB
    )]
    public double? BackgroundWriteRate { get; init; }

    [Setting("Whether a job ends by reading the footer of each file that it wrote, and by writing to a manifest.")]
    public bool ChecksOutputs { get; init; }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() => [];

    IEnumerable<string> IConditionalSettings.Timed() =>
        [
            nameof(FlushThreads),
            nameof(ThreadsOnDemand),
            nameof(Subcompactions),
            nameof(BackgroundWriteRate),
            nameof(ChecksOutputs),
        ];
}
