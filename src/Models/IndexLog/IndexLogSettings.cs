using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.IndexLog;
using IndexSim.Models.IndexLog.Gc;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Leveled;

namespace IndexSim.Models;

/// <summary>
/// Values are appended to a log, and an index points at them. The index takes the B-tree's or the leveled LSM's
/// settings.
/// </summary>
[Component("index-log", "Values in a log with GC, under a hash, B-tree, LSM or trie index")]
public sealed partial record IndexLogSettings : StoreSettings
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
    [Policy(nameof(CustomGc))]
    public LogGc Gc { get; init; } = LogGc.Greedy;

    /// <summary>A policy that takes the place of <see cref="Gc"/>.</summary>
    public LogGcSettings? CustomGc { get; init; }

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

    internal LogGcSettings GcPolicy => CustomGc ?? LogGcSettings.Of(Gc);

    /// <summary>The settings of an LSM index.</summary>
    internal LsmTreeSettings Tree => new(Lsm, new LeveledCompaction { Levels = Leveled }, new BlobSettings());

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

        if (MergeTrigger is not null && (!GcPolicy.OffersDeadestFirst || Index == LogIndexKind.Trie))
        {
            yield return new(
                nameof(MergeTrigger),
                "A trigger chooses segments by their dead share, "
                    + "so it needs gc to be greedy and an index other than trie."
            );
        }
    }

    public override EnginePlanner Planner(DataSettings data) => new IndexLogPlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new LogFormulas(context, this).All());

    internal long SegmentSizeFor(DataSettings data) =>
        SegmentSize ?? (long)Math.Clamp(data.Bytes / 512, Size.MiB, Size.GiB);

    internal int TrieEntrySize(int keySize) => Math.Min(keySize, ChunkSize) + LogIndex.AddressSize;

    protected override Func<IndexSpec, IIndex> Build(Store store) => new IndexLogEngine(store, this).Open;

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        string reason = $"the index is {Names.Dashed(Index)}";
        List<UnusedSettings> unused = [.. base.Unused()];
        if (Index != LogIndexKind.Btree)
        {
            string[] trieKeys = [nameof(Pages.PageSize), nameof(Pages.PageOverhead), nameof(Pages.AppendFill)];
            unused.Add(UnusedSettings.AllOf<PageSettings>(reason, except: Index == LogIndexKind.Trie ? trieKeys : []));
        }

        if (Index != LogIndexKind.Lsm)
        {
            unused.Add(UnusedSettings.AllOf<LsmSettings>(reason));
            unused.Add(UnusedSettings.AllOf<LeveledSettings>(reason));
        }

        if (Index != LogIndexKind.Hash)
        {
            unused.Add(new(reason, nameof(HashHoldsKeys), nameof(HashOverhead)));
        }

        if (Index != LogIndexKind.Trie)
        {
            unused.Add(new(reason, nameof(ChunkSize), nameof(WriteBufferKeys)));
        }

        if (MergeTrigger is null)
        {
            unused.Add(new("there is no mergeTrigger", nameof(MergeFrom)));
        }

        return unused;
    }
}
