using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models;

/// <summary>
/// Keeps pages in the store's cache and tracks the dirty ones in the order in which they were first changed. A dirty
/// page is written when it is evicted, or when a checkpoint needs the log behind it.
/// </summary>
public sealed class BufferPool : IStorePart
{
    // Frame 0 is never a page, so it heads the circular list of dirty frames.
    private const int Head = 0;

    // When InnoDB is bound by IO, it keeps an uncompressed copy for one in this many of the pages in its pool.
    private const int PagesPerCopy = 10;

    private readonly Cache _cache;
    private readonly PageCleaner _cleaner;
    private readonly List<PagedFile> _files = [];
    private DirtyPage[] _frames = new DirtyPage[1];
    private long _dirtiedByLoad;
    private long _dirtyBytes;

    public BufferPool(Store store, PageSettings settings)
    {
        Store = store;
        Settings = settings;
        _cache = store.Cache;
        Miniature = new PageMiniature(store.Context);
        Checkpoints = new Checkpoints(this);
        _cleaner = new PageCleaner(this);
        ChangeBuffer = settings.ChangeBufferShare > 0 ? new ChangeBuffer(this) : null;
        _cache.Evicting = Evict;
        _cache.YoungShare = 1 - settings.OldPageShare;
        _cache.UsableShare = (double)settings.PageSize / (settings.PageSize + settings.FrameOverhead);
        _cache.Reserved = Miniature.ReservedFrames(settings).Whole;
        if (settings.CachesCompressed && settings.PageCompression != Codec.None)
        {
            Uncompressed = new Cache(CachePolicy.Lru, RoomForCopies);

            // The frames that the cleaner frees are soon taken by copies, so pages get none. It frees a third more than
            // are free on average.
            _cache.Reserved += _cache.Reserved / 3;
        }

        if (store.Settings.EvictsInOrder && Miniature.EvictionBatch(settings) is > 1 and var batch)
        {
            Tail = new TailCleaner(this, batch);
        }

        store.Add(this);
    }

    /// <summary>Raised when the load's rows are in, before its pages are written.</summary>
    internal event Action? Loaded;

    public Store Store { get; }

    public PageSettings Settings { get; }

    public double WriteRateLimit =>
        !Settings.FullCheckpoints && Store.Log.BytesSince(OldestUnsaved) > Checkpoints.LogSize
            ? 0
            : double.PositiveInfinity;

    // A full log waits for one batch of the cleaner, which is as large at any scale.
    double? IStorePart.StopShrinkage => 1;

    public long Debt => (long)DirtyPages * Settings.PageSize;

    // With a small cache, eviction writes every page before the checkpoint comes to it, and the log sets no rhythm.
    // Full-page writes do follow that rhythm, whatever the cache.
    public long WriteCycle =>
        Store.Settings.Wal
        && !Checkpoints.IsHandedOver
        && (_cleaner.HasCheckpointed || (Settings.FullPageWrites && Dirtied > _dirtiedByLoad))
            ? Checkpoints.Distance.Whole
            : 0;

    public long OldestUnsaved => Math.Min(_cleaner.OldestInFlight, DirtyPages == 0 ? Store.Log.Position : Oldest.Since);

    /// <summary>Copies of compressed pages that are ready to use, if the pool keeps pages compressed.</summary>
    internal Cache? Uncompressed { get; }

    internal bool HasOldList => Store.Settings is { EvictsInOrder: true, CachePolicy: CachePolicy.Midpoint };

    internal int CopyBytesPerPage => Settings.PageSize / PagesPerCopy;

    internal PageMiniature Miniature { get; }

    internal int DirtyPages { get; private set; }

    internal Checkpoints Checkpoints { get; }

    internal ChangeBuffer? ChangeBuffer { get; }

    internal TailCleaner? Tail { get; }

    /// <summary>If there is none, the cache's policy is told of every use of a page.</summary>
    internal PoolOrder? Order { get; set; }

    internal IReadOnlyList<PagedFile> Files => _files;

    internal bool IsCheckpointDue => DirtyPages > 0 && Checkpoints.Wants(Oldest.Order, Oldest.Since);

    internal bool IsTooDirty => Settings.MaxDirtyShare < 1 && _dirtyBytes > Settings.MaxDirtyShare * _cache.Capacity;

    internal bool IsLogAging =>
        Settings.EarlyFlushAge < 1
        && DirtyPages > 0
        && Store.Log.BytesSince(Oldest.Since) > Checkpoints.LogSize * Settings.EarlyFlushAge;

    /// <summary>How many times a clean page has become dirty.</summary>
    internal long Dirtied { get; private set; }

    /// <summary>The place in that count of the last page that a checkpoint wrote.</summary>
    internal long CheckpointedTo { get; private set; }

    private ref DirtyPage Oldest => ref _frames[_frames[Head].Next];

    public PagedFile CreateFile() => CreateFile(PageUse.Index, Settings.Layout);

    public void EndLoad(bool compact)
    {
        Loaded?.Invoke();
        while (DirtyPages > 0)
        {
            CleanOldest();
        }

        _dirtiedByLoad = Dirtied;
        _files.ForEach(file => file.WriteAll());
    }

    /// <summary>Has every page that is dirty now written back.</summary>
    public void Checkpoint() => Checkpoints.Start(writesAll: true);

    internal PagedFile CreateFile(PageUse use, TableLayout layout, IndexSpec? spec = null)
    {
        _files.Add(new PagedFile(this, use, layout, spec));
        return _files[^1];
    }

    internal void MarkDirty(int frame, PagedFile file, int page)
    {
        Arrays.Reserve(ref _frames, frame + 1);
        if (_frames[frame].File is null)
        {
            int newest = _frames[Head].Previous;
            _frames[frame] = new DirtyPage
            {
                File = file,
                Page = page,
                Since = Store.Log.Position,
                Order = Dirtied,
                Previous = newest,
                Next = Head,
            };
            _frames[newest].Next = frame;
            _frames[Head].Previous = frame;
            Dirtied++;
            DirtyPages++;
            _dirtyBytes += file.CachedSize;
        }

        if (IsCheckpointDue || _cleaner.MayWriteEarly)
        {
            Store.Context.Background.Wake();
        }
    }

    /// <summary>Marks a frame clean, and returns the write that this calls for if it was dirty.</summary>
    internal PageWrite? Clean(int frame, Cause cause)
    {
        if (frame >= _frames.Length || _frames[frame].File is not { } file)
        {
            return null;
        }

        ref DirtyPage page = ref _frames[frame];
        _frames[page.Previous].Next = page.Next;
        _frames[page.Next].Previous = page.Previous;
        page.File = null;
        DirtyPages--;
        _dirtyBytes -= file.CachedSize;
        Checkpoints.Cleaned(page.Order);
        return new PageWrite(file, page.Page, page.Since, cause);
    }

    internal PageWrite CleanOldest()
    {
        CheckpointedTo = Oldest.Order;
        return Clean(_frames[Head].Next, Cause.Checkpoint)!.Value;
    }

    internal long? DirtiedAt(int frame) =>
        frame < _frames.Length && _frames[frame].File is not null ? _frames[frame].Order : null;

    internal void Evict(int frame)
    {
        _cleaner.Evicted.NoteEviction();
        WriteBack(frame, Cause.Eviction);
    }

    /// <summary>Has a frame's page written, if it is dirty.</summary>
    internal void WriteBack(int frame, Cause cause)
    {
        if (Clean(frame, cause) is { } write)
        {
            _cleaner.WriteBehind(write);
        }
    }

    // Each cached page has paid for its share of a copy, and the copies also get whatever the pages leave free.
    private long RoomForCopies()
    {
        long pages = _cache.Bytes / (Math.Min(Settings.CompressedPageUnit, Settings.PageSize) + CopyBytesPerPage);
        return (pages * CopyBytesPerPage) + _cache.Capacity - _cache.Bytes;
    }

    private struct DirtyPage
    {
        public PagedFile? File;
        public long Since;
        public long Order;
        public int Page;
        public int Previous;
        public int Next;
    }
}
