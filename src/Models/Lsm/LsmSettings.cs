using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models;

/// <summary>
/// The settings of an LSM tree, whatever its compaction policy. Sizes and triggers default to RocksDB's.
/// </summary>
public sealed record LsmSettings : ICheckedSettings, IConditionalSettings
{
    [Setting("A memtable is sealed and flushed at this size.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long MemtableSize { get; init; } = 64 * Size.MiB;

    [Setting("Memtables for each index. Writes stop when all of them are waiting to be flushed.", Min = 1, Max = 1000)]
    public int Memtables { get; init; } = 2;

    [Setting(
        "Bytes for each memtable entry, beyond its key and value. Assumed: a sequence number and skiplist links.",
        Unit.Number,
        Max = 1024
    )]
    public double MemtableOverhead { get; init; } = 24;

    [Setting(
        "Whether the memtable is an arena of skiplist nodes, with their links and their comparisons. "
            + "If not, a search costs log2(size)."
    )]
    public bool Skiplist { get; init; }

    [Setting(
        "A skiplist memtable is sealed a quarter of this short of its size. By default an eighth of that, up to 1 MiB.",
        Unit.Bytes,
        Min = 1
    )]
    public long? ArenaBlockSize { get; init; }

    [Setting("The size that a compaction aims for in each file it writes.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long FileSize { get; init; } = 64 * Size.MiB;

    [Setting("The unit in which files are read and cached.", Unit.Bytes, Min = 16, Max = 16 * Size.MiB)]
    public int BlockSize { get; init; } = 4 * Size.KiB;

    [Setting(
        "Bytes for each entry in a file, beyond its key and value. Assumed: a sequence number.",
        Unit.Number,
        Min = 0,
        Max = 1024
    )]
    public double EntryOverhead { get; init; } = 8;

    [Setting(
        "A block that is within this share of its size is closed if the next entry would not fit. "
            + "An emptier one takes the entry.",
        Unit.Share
    )]
    public double BlockSlack { get; init; } = 1;

    [Setting(
        "Every so many keys in a block are stored whole and can be bisected; "
            + "the rest are prefix-compressed and stepped over. 0 stores all whole.",
        Max = 65_536
    )]
    public int RestartInterval { get; init; }

    [Setting(
        "With restart points, the bytes that a key shares with the one before; 0 for random keys.",
        Unit.Bytes,
        Max = 1024
    )]
    public int SharedPrefix { get; init; }

    [Setting("Bytes for each block in a file's index. By default a key and 8 B.", Unit.Bytes, Min = 1, Max = 2048)]
    public int? IndexEntrySize { get; init; }

    [Setting("Bytes of properties and footer in each file.", Unit.Bytes, Max = Size.MiB)]
    public int FileOverhead { get; init; }

    [Setting("Bytes that the cache charges for a block beyond its contents.", Unit.Bytes, Max = Size.MiB)]
    public int BlockCacheOverhead { get; init; }

    [Setting("Whether files' indexes and filters compete with blocks in the cache. If not, they are pinned beside it.")]
    public bool CacheMetadata { get; init; }

    [Setting("Whether those of L0 files are pinned all the same.")]
    public bool PinL0Metadata { get; init; }

    [Setting("Whether a get's search for a file is narrowed by where it ended in the level above.")]
    public bool CascadeFileSearch { get; init; }

    [Setting("How a scan finds the next key among its runs.")]
    public MergeMethod Merge { get; init; } = MergeMethod.Heap;

    [Setting("The most that a scan reads ahead in a file.", Unit.Bytes, Max = 64 * Size.MiB)]
    public int MaxReadAhead { get; init; }

    [Setting("How blocks are compressed. They shrink to data.compressesTo.")]
    public Codec Compression { get; init; }

    [Setting("How many levels from the top, L0 first, are not compressed.", Max = 1000)]
    public int UncompressedLevels { get; init; }

    [Setting("How the oldest run is compressed. By default, like the others.")]
    public Codec? LastLevelCompression { get; init; }

    [Setting(
        "Whether a secondary index's tombstone is dropped as soon as it meets its put, "
            + "since those keys are put only once."
    )]
    public bool SingleDelete { get; init; }

    [Setting("Whether an insert first looks for its key, as SQL's unique keys need. Bulk loading turns it off.")]
    public bool UniqueChecks { get; init; }

    [Setting(
        "Leveled: the ratio between levels' sizes. Tiered: how many runs are merged at once.",
        Unit.Number,
        Min = 2,
        Max = 1000
    )]
    public double Fanout { get; init; } = 10;

    [Setting("Bloom filter bits for each key; 0 for no filters.", Unit.Number, Max = 100)]
    public double BloomBitsPerKey { get; init; } = 10;

    [Setting(
        "Whether the same filter memory is shared out as in Monkey: "
            + "more bits for each key of a small run, and fewer in the largest."
    )]
    public bool Monkey { get; init; }

    [Setting("Whether the oldest run has filters. They only help gets of absent keys.")]
    public bool BloomOnLastLevel { get; init; } = true;

    [Setting("Whether a key's filter bits share a cache line, which passes more absent keys.")]
    public bool BlockedBloom { get; init; }

    [Setting("Whether filters also hold key prefixes, so that a scan within one prefix skips the files that lack it.")]
    public bool PrefixFilters { get; init; }

    [Setting(
        "Whether a file that is mostly tombstones counts as larger than it is when compactions are chosen, "
            + "by twice a value for each tombstone beyond half of its entries."
    )]
    public bool WeighsDeletes { get; init; }

    [Setting("Whether compactions run. If not, as in a bulk load, files pile up in L0 and never stall writes.")]
    public bool AutoCompaction { get; init; } = true;

    [Setting(
        "Whether a file that is no longer needed keeps its space while a job that began before it was written runs."
    )]
    public bool KeepsObsoleteFiles { get; init; }

    [Setting("Threads that compact. One more flushes. Assumed.", Min = 1, Max = 256)]
    public int CompactionThreads { get; init; } = 4;

    [Setting(
        "The number of flushed files at which they are compacted. Tiered compaction waits for fanout of them instead.",
        Min = 1,
        Max = 1_000_000
    )]
    public int L0Trigger { get; init; } = 4;

    [Setting(
        "The number of flushed files at which writes are slowed. "
            + "In a tiered LSM, files short of a merge count as l0Trigger at most.",
        Min = 1
    )]
    public int L0Slowdown { get; init; } = 20;

    [Setting("The number of flushed files at which writes stop.", Min = 1)]
    public int L0Stop { get; init; } = 36;

    [Setting("The compaction debt at which writes are slowed; 0 for no limit.", Unit.Bytes)]
    public long DebtSlowdown { get; init; } = 64 * Size.GiB;

    [Setting("The compaction debt at which writes stop; 0 for no limit.", Unit.Bytes)]
    public long DebtStop { get; init; } = 256 * Size.GiB;

    [Setting(
        "The most that may be written while writes are slowed. The limit tightens while debt grows.",
        Unit.BytesPerSecond,
        Min = 16 * Size.KiB
    )]
    public double SlowWriteRate { get; init; } = 16 * Size.MiB;

    public IEnumerable<SettingProblem> Check()
    {
        if (L0Stop < L0Trigger)
        {
            yield return new(
                nameof(L0Stop),
                $"Writes would stop at {L0Stop} files, before the {L0Trigger} that start a compaction. "
                    + "Raise it, or lower l0Trigger."
            );
        }
    }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (!Skiplist)
        {
            yield return new("skiplist is false", nameof(ArenaBlockSize));
        }

        if (RestartInterval == 0)
        {
            yield return new("restartInterval is 0", nameof(SharedPrefix));
        }

        if (!CacheMetadata)
        {
            yield return new("cacheMetadata is false, so all of it is pinned", nameof(PinL0Metadata));
        }

        if (Compression == Codec.None)
        {
            yield return new("compression is none", nameof(UncompressedLevels));
        }

        if (BloomBitsPerKey == 0)
        {
            yield return new(
                "bloomBitsPerKey is 0, so there are no filters",
                nameof(Monkey),
                nameof(BloomOnLastLevel),
                nameof(BlockedBloom),
                nameof(PrefixFilters)
            );
        }
    }

    // L0Stop is not among these, since a device with no stated capacity is given room for that many files.
    IEnumerable<string> IConditionalSettings.Timed() =>
        [
            nameof(CompactionThreads),
            nameof(KeepsObsoleteFiles),
            nameof(L0Slowdown),
            nameof(DebtSlowdown),
            nameof(DebtStop),
            nameof(SlowWriteRate),
        ];

    internal Codec CodecAt(int depth, bool isLast) =>
        (isLast ? LastLevelCompression : null) ?? (depth < UncompressedLevels ? Codec.None : Compression);

    internal double SealSize() =>
        MemtableSize
        - (Skiplist ? Math.Min(ArenaBlockSize ?? Math.Min(MemtableSize / 8, Size.MiB), MemtableSize) / 4.0 : 0);

    // A skiplist node has two lengths, and a link for each of its levels; a further level has chance 1/4. The arena
    // aligns it to 16 B, so links come in pairs: the second is free if the first leaves room, and the mean number of
    // further pairs follows.
    internal double MemtableBytes(int keySize, int valueSize)
    {
        double bytes = keySize + valueSize + MemtableOverhead;
        if (!Skiplist)
        {
            return bytes;
        }

        long node = (long)bytes + FileFormat.VarintSize(keySize + 8) + FileFormat.VarintSize(valueSize) + 8;
        long aligned = (node + 15) & ~15;
        return aligned + (16 * (aligned - node >= 8 ? 1.0 / 15 : 4.0 / 15));
    }

    internal double RunSize(double bytes, double entries) =>
        bytes + (entries * (EntryOverhead + (BloomBitsPerKey / 8)));
}
