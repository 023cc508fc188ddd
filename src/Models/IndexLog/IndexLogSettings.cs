using IndexSim.Core;

namespace IndexSim.Models;

public enum LogIndexKind
{
    /// <summary>In memory, and rebuilt from the log after a restart. It cannot scan.</summary>
    Hash,
    Btree,
    Lsm,

    /// <summary>
    /// B-trees over chunks of the key, whose nodes are appended to the log. GC rewrites the whole log in key order.
    /// </summary>
    Trie,
}

public enum LogGc
{
    /// <summary>Collect the segment with the least live data.</summary>
    Greedy,

    /// <summary>Collect the oldest segment.</summary>
    Fifo,
}

/// <summary>
/// Values are appended to a log, and an index points at them. The index takes the B-tree's or the leveled LSM's
/// settings.
/// </summary>
[Component("index-log", "Values in a log with GC, under a hash, B-tree, LSM or trie index")]
public sealed record IndexLogSettings : StoreSettings
{
    [Setting("What maps keys to log addresses.")]
    public LogIndexKind Index { get; init; } = LogIndexKind.Btree;

    [Setting(
        "The unit in which the log is collected. By default a 512th of the data, from 1 MiB to 1 GiB.",
        Unit.Bytes,
        Min = 64,
        Max = Size.GiB
    )]
    public long? SegmentSize { get; init; }

    [Setting(
        "GC runs while the log is more than this many times its live records.",
        Unit.Number,
        Min = 1.01,
        Max = 1000
    )]
    public double MaxSpaceAmp { get; init; } = 2;

    [Setting("Which segment GC collects next.")]
    public LogGc Gc { get; init; } = LogGc.Greedy;

    [Setting("Threads that collect segments. Assumed.", Min = 1, Max = 256)]
    public int GcThreads { get; init; } = 4;

    [Setting(
        "Bytes for each record of the log, beyond its key and value. Assumed: a checksum and two lengths.",
        Unit.Bytes,
        Max = 1024
    )]
    public int RecordOverhead { get; init; } = 10;

    [Setting("Whether GC's copies go to segments of their own. If not, they join new values at the head of the log.")]
    public bool SeparateGcHead { get; init; } = true;

    [Setting(
        "A merge also starts when any segment is this share dead. By default only maxSpaceAmp starts GC.",
        Unit.Share,
        Min = 0.01
    )]
    public double? MergeTrigger { get; init; }

    [Setting(
        "Such a merge takes every segment that is this share dead, or mergeTrigger if that is less.",
        Unit.Share,
        Min = 0.01
    )]
    public double MergeFrom { get; init; } = 1;

    [Setting(
        "Whether values that were read are kept in the engine's cache. If not, only the operating system caches them."
    )]
    public bool CacheValues { get; init; } = true;

    [Setting("The most values that a scan reads in parallel. Batches double up to this.", Min = 1, Max = 1024)]
    public int ScanPrefetch { get; init; } = 1;

    [Setting(
        "Makes the cache hold the log's tail and nothing else, with this share of it updated in place. "
            + "By default there is no tail.",
        Unit.Share
    )]
    public double? MutableShare { get; init; }

    [Setting("Whether a hash index holds the keys. If not, a key is checked in its record.")]
    public bool HashHoldsKeys { get; init; } = true;

    [Setting(
        "Bytes for each entry of a hash index, beyond its key and 8 B address. Assumed: "
            + "a link and its share of the buckets.",
        Unit.Number,
        Max = 1024
    )]
    public double HashOverhead { get; init; } = 16;

    [Setting("The bytes of a key that each of a trie's B-trees indexes.", Unit.Bytes, Min = 4, Max = 64)]
    public int ChunkSize { get; init; } = 8;

    [Setting("Keys whose changes a trie buffers before it writes their nodes.", Min = 1, Max = 1e8)]
    public int WriteBufferKeys { get; init; } = 4096;

    [Inline]
    public PageSettings Pages { get; init; } = new();

    [Inline]
    public LsmSettings Lsm { get; init; } = new();

    [Inline]
    public LeveledSettings Leveled { get; init; } = new();

    public override long MaxScale(DataSettings data) => LargestScale(data, Lsm.MaxScale(Addresses(data)));

    public override long CoarsestScale(DataSettings data) => LargestScale(data, Lsm.CoarsestScale(Addresses(data)));

    public override double SpaceNeeded(DataSettings data) =>
        ((data.Bytes + (data.Entries * RecordOverhead)) * (MaxSpaceAmp + ValueLog.GarbageSlack))
        + ((4.0 + (3 * GcThreads)) * SegmentSizeFor(data))
        + Index switch
        {
            LogIndexKind.Btree => Pages.SpaceNeeded(Addresses(data)) + Pages.LogSizeFor(data),
            LogIndexKind.Lsm => Leveled.SpaceNeeded(Lsm, data, Lsm.RunSize(Addresses(data).Bytes, data.Entries)),

            // Nodes may be half full, a batch may rewrite them all, and the old log stays until the new one is whole.
            LogIndexKind.Trie => (data.Bytes + (data.Entries * (RecordOverhead + (4.0 * TrieEntrySize(data.KeySize)))))
                * (MaxSpaceAmp + ValueLog.GarbageSlack)
                + (4.0 * data.Entries * TrieEntrySize(data.KeySize)),
            _ => 0,
        };

    // The log has to fill with garbage, and then be collected once. A trie's stale leaves fill it sooner, and one
    // compaction renews it all.
    public override double OverwritesToAge(DataSettings data) =>
        Index != LogIndexKind.Trie
            ? Math.Max(2, MaxSpaceAmp)
            : 2
                * (MaxSpaceAmp - 1)
                * (data.KeySize + data.ValueSize + RecordOverhead)
                / (data.KeySize + data.ValueSize + RecordOverhead + Pages.PageSize);

    public override IEnumerable<SettingProblem> Check()
    {
        if (MutableShare is not null && (Index != LogIndexKind.Hash || SeparateGcHead))
        {
            yield return new(
                nameof(MutableShare),
                "A tail takes the whole cache and is the log's only head. "
                    + "Set index to hash and separateGcHead to false."
            );
        }

        if (MergeTrigger is not null && (Gc != LogGc.Greedy || Index == LogIndexKind.Trie))
        {
            yield return new(
                nameof(MergeTrigger),
                "A trigger chooses segments by their dead share, "
                    + "so it needs gc to be greedy and an index other than trie."
            );
        }
    }

    public override IEnumerable<Formula> Explain(FormulaContext context) => LogFormulas.All(context, this);

    internal long SegmentSizeFor(DataSettings data) =>
        SegmentSize ?? (long)Math.Clamp(data.Bytes / 512, Size.MiB, Size.GiB);

    internal int TrieEntrySize(int keySize) => Math.Min(keySize, ChunkSize) + LogIndex.AddressSize;

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        BufferPool? pool = Index == LogIndexKind.Btree ? new BufferPool(store, Pages) : null;
        LsmEngine? lsm = Index == LogIndexKind.Lsm ? new LsmEngine(store, Lsm) : null;
        LsmTree NewTree(IndexSpec spec) =>
            lsm.Open(
                spec with
                {
                    ValueSize = spec.IsSecondary ? 0 : LogIndex.AddressSize,
                },
                new LeveledPolicy(Lsm, Leveled, store.Context.Scale)
            );
        IExchangingIndex NewIndex(IndexSpec spec) =>
            pool is not null ? new BTree(pool, spec.KeySize, spec.IsSecondary ? 0 : LogIndex.AddressSize)
            : lsm is not null ? new TrackedIndex(NewTree(spec))
            : new HashIndex(store, HashHoldsKeys || spec.IsSecondary ? spec.KeySize : 0, HashOverhead);

        int logs = 0;
        LogIndex NewLogIndex(IndexSpec spec)
        {
            logs++;
            IExchangingIndex? index = Index == LogIndexKind.Trie ? null : NewIndex(spec);
            var log = new ValueLog(store, this, spec, () => store.Context.Memory.Cache / logs);
            return new LogIndex(index ?? new TrieIndex(store, log, this, spec.KeySize), log, store, this);
        }

        // A secondary index has no values to put in the log. A trie's needs one all the same, for its nodes and whole
        // keys.
        return spec =>
            !spec.IsSecondary || Index == LogIndexKind.Trie ? NewLogIndex(spec)
            : lsm is not null ? NewTree(spec)
            : NewIndex(spec);
    }

    private long LargestScale(DataSettings data, long byLsm) =>
        Math.Min(
            SegmentSizeFor(data)
                / Math.Max((long)Scale.PagesPerFile * Size.Page, 16L * (data.KeySize + data.ValueSize)),
            Index switch
            {
                LogIndexKind.Btree => Pages.MaxScale(data),
                LogIndexKind.Lsm => byLsm,

                // A batch has to keep a few keys, or they share no nodes.
                LogIndexKind.Trie => Math.Max(1, WriteBufferKeys / 4),
                _ => long.MaxValue,
            }
        );

    private static DataSettings Addresses(DataSettings data) => data with { ValueSize = LogIndex.AddressSize };
}
