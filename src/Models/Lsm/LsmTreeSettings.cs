using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Flushing;
using IndexSim.Models.Lsm.Jobs;

namespace IndexSim.Models.Lsm;

/// <summary>
/// All that belongs to one LSM tree, as RocksDB's options for a column family do. The trees of a store may each have
/// their own. They share only the store's log and cache, and its threads.
/// </summary>
/// <param name="Lsm">Its memtables, files, filters and limits. The number of threads in these is not looked at.</param>
/// <param name="Compaction">Which of its runs are merged.</param>
/// <param name="Blobs">Whether its large values are kept apart.</param>
internal sealed record LsmTreeSettings(LsmSettings Lsm, CompactionSettings Compaction, BlobSettings Blobs)
{
    public BlockCodecSettings Codecs { get; init; } = new();

    public FilterSettings Filters { get; init; } = new();

    public PlacementSettings Placement { get; init; } = new() { ColdLevels = 0 };

    /// <summary>The limit on the log in these is the store's, and is not looked at.</summary>
    public FlushSettings Flushes { get; init; } = new();

    /// <summary>Those of the store's first tree hold for all.</summary>
    public JobSettings Jobs { get; init; } = new();

    public MemtableSettings Memtable { get; init; } = new();

    public string? Caveat(bool hasClock) =>
        Lsm.AutoCompaction
            ? Compaction.Caveat(hasClock)
            : "Compactions are off, so there is no steady state: reads and space grow for as long as rows are written.";
}
