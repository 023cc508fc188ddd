using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Keeps pages in the store's cache and tracks the dirty ones in the order in which they were first changed. A dirty page is
/// written when it is evicted, or when a checkpoint needs the log behind it.
/// </summary>
public sealed class BufferPool : IStorePart
{
    // Frame 0 is never a page, so it heads the circular list of dirty frames.
    private const int Head = 0;

    private readonly Cache _cache;
    private readonly PageCleaner _cleaner;
    private readonly List<PagedFile> _files = [];
    private readonly long _logSize;
    private DirtyPage[] _frames = new DirtyPage[1];
    private long _checkpointUpTo;

    public BufferPool(Store store, PageSettings settings)
    {
        (Store, Settings, _cache) = (store, settings, store.Cache);
        _logSize = store.Context.Scale.Shrink(settings.LogSizeFor(store.Context.Data));
        _cleaner = new PageCleaner(this);
        _cache.Evicting = Evict;
        store.Add(this);
        if (settings.CheckpointInterval is { } interval)
        {
            store.Context.Background.Every(store.Context.Scale.Shrink(interval), Checkpoint);
        }
    }

    public Store Store { get; }

    public PageSettings Settings { get; }

    public double WriteRateLimit => Store.Log.Position - OldestUnsaved > _logSize ? 0 : double.PositiveInfinity;

    public long Debt => (long)DirtyPages * Settings.PageSize;

    // With a small cache, eviction writes every page before the checkpoint comes to it, and the log sets no rhythm.
    public long WriteCycle => Store.Settings.Wal && _cleaner.HasCheckpointed ? (long)(_logSize * Settings.CheckpointAge) : 0;

    public long OldestUnsaved => Math.Min(_cleaner.OldestInFlight, DirtyPages == 0 ? Store.Log.Position : Oldest.Since);

    internal int DirtyPages { get; private set; }

    /// <summary>Whether the oldest dirty page is holding back too much of the log.</summary>
    internal bool IsCheckpointDue =>
        DirtyPages > 0 && (Oldest.Order < _checkpointUpTo || Store.Log.Position - Oldest.Since > _logSize * Settings.CheckpointAge);

    private long Dirtied { get; set; }

    private ref DirtyPage Oldest => ref _frames[_frames[Head].Next];

    public PagedFile CreateFile()
    {
        _files.Add(new PagedFile(this));
        return _files[^1];
    }

    public void EndLoad(bool compact) => _files.ForEach(file => file.WriteAll());

    /// <summary>Has every page that is dirty now written back.</summary>
    public void Checkpoint()
    {
        _checkpointUpTo = Dirtied;
        Store.Context.Background.Wake();
    }

    internal void MarkDirty(int frame, PagedFile file, int page)
    {
        Arrays.Reserve(ref _frames, frame + 1);
        if (_frames[frame].File is null)
        {
            int newest = _frames[Head].Previous;
            _frames[frame] = new DirtyPage { File = file, Page = page, Since = Store.Log.Position, Order = Dirtied++, Previous = newest, Next = Head };
            _frames[newest].Next = _frames[Head].Previous = frame;
            DirtyPages++;
        }

        if (IsCheckpointDue)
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
        return new PageWrite(file, page.Page, page.Since, cause);
    }

    internal PageWrite CleanOldest() => Clean(_frames[Head].Next, Cause.Checkpoint)!.Value;

    private void Evict(int frame)
    {
        if (Clean(frame, Cause.Eviction) is { } write)
        {
            _cleaner.WriteBehind(write);
        }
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

/// <summary>A page to write back. <paramref name="Since"/> is the log position of its oldest change.</summary>
internal readonly record struct PageWrite(PagedFile File, int Page, long Since, Cause Cause);
