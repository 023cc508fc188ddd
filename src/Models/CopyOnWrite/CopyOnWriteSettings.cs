using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.BTrees;
using IndexSim.Models.CopyOnWrite;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models;

/// <summary>
/// A B-tree whose pages are never overwritten: each write of a page goes to free space, and so changes its parent.
/// </summary>
[Component("btree-cow", "B-tree that writes each changed page to a new place")]
public sealed partial record CopyOnWriteSettings : StoreSettings
{
    public CopyOnWriteSettings()
    {
        DirectIo = true;
        CacheShare = 0.75;
    }

    [Setting("The most bytes in a leaf, before compression.", Unit.Bytes, Min = 512, Max = 16 * Size.MiB)]
    public int PageSize { get; init; } = 16 * Size.KiB;

    [Setting("The most bytes in an inner page. By default, pageSize.", Unit.Bytes, Min = 512, Max = 16 * Size.MiB)]
    public int? InnerPageSize { get; init; }

    [Setting(
        "A written page is rounded up to a multiple of this. By default 4 KiB, or a page if that is less.",
        Unit.Bytes,
        Min = 512,
        Max = 16 * Size.MiB
    )]
    public int? AllocationSize { get; init; }

    [Setting("Bytes of each page that hold no rows. Assumed.", Unit.Bytes, Max = Size.MiB)]
    public int PageOverhead { get; init; } = 64;

    [Setting(
        "Bytes for each row of a leaf, beyond its key and value. Assumed: a slot and two lengths.",
        Unit.Number,
        Max = 1024
    )]
    public double RowOverhead { get; init; } = 6;

    [Setting(
        "Bytes for each child of an inner page, beyond its key. Assumed: an address and a slot.",
        Unit.Number,
        Min = 1,
        Max = 1024
    )]
    public double ChildOverhead { get; init; } = 10;

    [Setting("How full ascending keys leave a page, to the nearest allocation unit.", Unit.Share, Min = 0.5)]
    public double AppendFill { get; init; } = 1;

    [Setting(
        "Whether a load that fits in the cache is packed as if its keys had ascended, "
            + "as when pages split only as they are written."
    )]
    public bool PackCachedLoad { get; init; }

    [Setting("The codec for leaves and overflow values. The cache holds them uncompressed.")]
    public Codec Compression { get; init; } = Codec.None;

    [Setting("Bytes of cache for each row of a leaf, beyond the page's image.", Unit.Bytes, Max = 1024)]
    public int CachedRowOverhead { get; init; }

    [Setting("Bytes of cache for each child of an inner page, beyond the page's image.", Unit.Bytes, Max = 1024)]
    public int CachedChildOverhead { get; init; }

    [Setting(
        "If set, a new value waits beside its leaf until that is written, "
            + "and counts as dirty with this many bytes more.",
        Unit.Bytes,
        Max = 1024
    )]
    public int? UpdateOverhead { get; init; }

    [Setting("The share that the cache adds to each page's size for the memory allocator.", Unit.Share)]
    public double CacheOverhead { get; init; }

    [Setting(
        "The share of the cache at which background eviction starts. "
            + "A full cache sits halfway from here to evictionTrigger.",
        Unit.Share,
        Min = 0.01
    )]
    public double EvictionTarget { get; init; } = 1;

    [Setting("The share of the cache at which clients evict.", Unit.Share, Min = 0.01)]
    public double EvictionTrigger { get; init; } = 1;

    [Setting(
        "The share of the cache in dirty leaves above which a background thread writes them. Assumed.",
        Unit.Share
    )]
    public double DirtyTarget { get; init; } = 0.8;

    [Setting("The share of the cache in dirty leaves above which clients write them. Assumed.", Unit.Share)]
    public double DirtyTrigger { get; init; } = 0.95;

    [Setting(
        "How long the thread that writes dirty leaves sleeps once it has caught up, counted in the clients' CPU time.",
        Max = 60
    )]
    public Duration EvictionSleep { get; init; }

    [Setting(
        "Whether a leaf leaves the cache as it is written, "
            + "while dirty leaves are more than halfway from their target to their trigger."
    )]
    public bool DropWhenBehind { get; init; }

    [Setting(
        "Take a checkpoint after this much log. By default a quarter of the data, from 64 MiB to 4 GiB.",
        Unit.Bytes,
        Min = 64 * Size.KiB
    )]
    public long? LogSize { get; init; }

    [Setting("Also take a checkpoint this often. Timed mode only.", Min = 0.001)]
    public Duration? CheckpointInterval { get; init; }

    [Setting("Whether every commit writes its pages and a new root, as in LMDB. Such an engine needs no wal.")]
    public bool CheckpointAtCommit { get; init; }

    internal int BlockUnit => AllocationSize ?? Math.Min(Size.Page, SmallestPage);

    private int SmallestPage => Math.Min(PageSize, InnerPageSize ?? PageSize);

    public override IEnumerable<SettingProblem> Check()
    {
        (string, int?)[] sizes =
        [
            (nameof(PageSize), PageSize),
            (nameof(InnerPageSize), InnerPageSize),
            (nameof(AllocationSize), AllocationSize),
        ];
        foreach ((string name, int? size) in sizes)
        {
            if (size % 512 > 0)
            {
                yield return new(
                    name,
                    $"This must be a whole number of 512 B sectors, and {size} B is not. Did you write kB for KiB?"
                );
            }
        }

        if (BlockUnit > SmallestPage)
        {
            yield return new(
                nameof(AllocationSize),
                $"The allocation unit must not be larger than a page, which is {Size.Text(SmallestPage)}."
            );
        }

        if (PageOverhead > SmallestPage / 2)
        {
            yield return new(nameof(PageOverhead), "The overhead must leave at least half of the page for rows.");
        }

        if (EvictionTarget > EvictionTrigger)
        {
            yield return new(nameof(EvictionTarget), "The eviction target must not be above its trigger.");
        }

        if (DirtyTarget > DirtyTrigger)
        {
            yield return new(nameof(DirtyTarget), "The dirty target must not be above its trigger.");
        }
    }

    public override EnginePlanner Planner(DataSettings data) => new CopyOnWritePlanner(this, data);

    public override EngineTextbook Textbook() => new(context => BTreeFormulas.OfCopyOnWrite(context, PageSize));

    private protected override IEnumerable<string> Timed() => [nameof(CheckpointInterval)];

    internal long LogSizeFor(DataSettings data) => LogSize ?? RecoveryLog.DefaultSize(data);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pager = new CowPager(store, this);
        store.Add(new CowCheckpointer(pager));
        return spec => new CowTree(pager, spec);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        CheckpointAtCommit
            ? [.. base.Unused(), new("every commit takes a checkpoint", nameof(CheckpointInterval))]
            : base.Unused();
}
