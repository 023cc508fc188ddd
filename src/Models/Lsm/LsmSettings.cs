using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of an LSM tree, whatever its compaction policy. Sizes and triggers default to RocksDB's.</summary>
public sealed record LsmSettings : ICheckedSettings
{
    [Setting("A memtable is sealed and flushed at this size.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long MemtableSize { get; init; } = 64 * Size.MiB;

    [Setting("Memtables for each index. Writes stop when all of them are waiting to be flushed.", Min = 1, Max = 1000)]
    public int Memtables { get; init; } = 2;

    [Setting("Bytes for each memtable entry, beyond its key and value. Assumed: a sequence number and skiplist links.", Unit.Number, Max = 1024)]
    public double MemtableOverhead { get; init; } = 24;

    [Setting("The size that a compaction aims for in each file it writes.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long FileSize { get; init; } = 64 * Size.MiB;

    [Setting("The unit in which files are read and cached.", Unit.Bytes, Min = 16, Max = 16 * Size.MiB)]
    public int BlockSize { get; init; } = 4 * Size.KiB;

    [Setting("Bytes for each entry in a file, beyond its key and value. Assumed: a sequence number.", Unit.Number, Min = 0, Max = 1024)]
    public double EntryOverhead { get; init; } = 8;

    [Setting("Leveled: the ratio between levels' sizes. Tiered: how many runs are merged at once.", Unit.Number, Min = 2, Max = 1000)]
    public double Fanout { get; init; } = 10;

    [Setting("Bloom filter bits for each key; 0 for no filters.", Unit.Number, Max = 100)]
    public double BloomBitsPerKey { get; init; } = 10;

    [Setting("Whether the oldest run has filters. They only help gets of absent keys.")]
    public bool BloomOnLastLevel { get; init; } = true;

    [Setting("Threads that compact. One more flushes. Assumed.", Min = 1, Max = 256)]
    public int CompactionThreads { get; init; } = 4;

    [Setting("The number of flushed files at which they are compacted. Tiered compaction waits for fanout of them instead.", Min = 1, Max = 1_000_000)]
    public int L0Trigger { get; init; } = 4;

    [Setting("The number of flushed files at which writes are slowed. In a tiered LSM, files short of a merge count as l0Trigger at most.", Min = 1)]
    public int L0Slowdown { get; init; } = 20;

    [Setting("The number of flushed files at which writes stop.", Min = 1)]
    public int L0Stop { get; init; } = 36;

    [Setting("The compaction debt at which writes are slowed; 0 for no limit.", Unit.Bytes)]
    public long DebtSlowdown { get; init; } = 64 * Size.GiB;

    [Setting("The compaction debt at which writes stop; 0 for no limit.", Unit.Bytes)]
    public long DebtStop { get; init; } = 256 * Size.GiB;

    [Setting("The most that may be written while writes are slowed. The limit tightens while debt grows.", Unit.BytesPerSecond, Min = 16 * Size.KiB)]
    public double SlowWriteRate { get; init; } = 16 * Size.MiB;

    public IEnumerable<SettingProblem> Check()
    {
        if (L0Stop < L0Trigger)
        {
            yield return new(nameof(L0Stop), $"Writes would stop at {L0Stop} files, before the {L0Trigger} that start a compaction. Raise it, or lower l0Trigger.");
        }
    }

    // A file has to keep its pages and its blocks, and a memtable enough entries that the last one does not matter.
    internal long MaxScale(DataSettings data) =>
        Math.Min(MemtableSize, FileSize) / Math.Max((long)Scale.PagesPerFile * Size.Page, Math.Max(4L * BlockSize, 32L * (data.KeySize + data.ValueSize)));

    internal double RunSize(double bytes, double entries) => bytes + (entries * (EntryOverhead + (BloomBitsPerKey / 8)));

    // The log, and flushed files up to the stop.
    internal double SpaceInFlight(DataSettings data) => (2.0 * Memtables + L0Stop) * MemtableSize * (1 + data.SecondaryIndexes.Count);
}
