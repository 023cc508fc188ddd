using IndexSim.Core;
using IndexSim.Models.Pages;

namespace IndexSim.Models;

/// <summary>
/// A file of numbered pages that are read and changed through the buffer pool. During the load they bypass it.
/// </summary>
public sealed class PagedFile
{
    // A page that is cached compressed takes changes in a log of its own. When that is full, the client compresses the
    // page again and logs its image. How many changes fit is assumed, unless the owner fills fixed blocks itself.
    private const int ChangesPerCompression = 32;

    private readonly BufferPool _pool;
    private readonly Store _store;
    private readonly IFile _file;
    private readonly long _firstId;
    private readonly int _pageSize;
    private readonly Codec _codec;
    private readonly bool _compressesOnChange;
    private readonly bool _keepsFreedPages;
    private readonly Stack<int> _free = new();
    private PageState[] _pages = [];
    private long _changes;

    internal PagedFile(BufferPool pool, PageUse use, TableLayout layout, IndexSpec? spec)
    {
        _pool = pool;
        _store = pool.Store;
        _pageSize = pool.Settings.PageSize;
        Use = use;
        _keepsFreedPages = layout.KeepsFreedPages;
        bool isPlain = !IsData || spec is { IsCompressible: false };
        _codec = isPlain ? Codec.None : layout.PageCompression;
        double shareLeft = spec?.CompressesTo ?? _store.Context.Data.ShareLeftBy(_codec);
        StoredSize = isPlain ? _pageSize : layout.StoredSize(shareLeft);
        _compressesOnChange = _codec != Codec.None && pool.Uncompressed is not null && !layout.HasFixedBlocks;
        CachedSize = pool.Uncompressed is null ? _pageSize : StoredSize + pool.CopyBytesPerPage;
        _file = _store.Context.Files.Create();
        _firstId = _store.Cache.NewIds();
    }

    public int PagesInUse => Length - _free.Count;

    internal PageUse Use { get; }

    /// <summary>Pages in the file, free ones included.</summary>
    internal int Length { get; private set; }

    /// <summary>The bytes that a page takes in the file.</summary>
    internal int StoredSize { get; }

    /// <summary>The bytes of the pool that a page takes, with its share of any uncompressed copies.</summary>
    internal int CachedSize { get; }

    private bool IsData => Use is PageUse.Index or PageUse.Heap;

    /// <summary>Returns a new page, which is in the pool and dirty.</summary>
    public int Allocate()
    {
        if (!_free.TryPop(out int page))
        {
            page = Length++;
            Arrays.Reserve(ref _pages, Length);
            _file.Extend(Offset(Length));
        }

        _store.Context.Space.Add(IsData ? StoredSize : 0);
        _pages[page].IsNew = true;
        _pages[page].LoggedAt = _store.IsLoading ? 0 : _pool.Checkpoints.Number;
        if (!_store.IsLoading)
        {
            if (!TryUse(page))
            {
                _pool.Tail?.MakeRoom(CachedSize);
                _pages[page].Frame = _store.Cache.Add(_firstId + page, CachedSize);
                _pool.Order?.Added(_pages[page].Frame, _firstId + page, isNew: true);
            }

            _pool.MarkDirty(_pages[page].Frame, this, page);
        }

        return page;
    }

    /// <summary>The page can be allocated again. The file does not shrink.</summary>
    public void Free(int page)
    {
        Discard(page);
        if (!_keepsFreedPages && IsCached(page))
        {
            _store.Cache.Remove(_pages[page].Frame);
        }

        _pool.ChangeBuffer?.Take(ref _pages[page].Changes);
        _free.Push(page);
        _store.Context.Space.Add(IsData ? -StoredSize : 0);
    }

    public bool IsCached(int page) => _store.Cache.Holds(_pages[page].Frame, _firstId + page);

    public void Read(int page)
    {
        if (_store.IsLoading)
        {
            return;
        }

        if (!TryUse(page))
        {
            Fetch(page);
            _pool.Order?.Used(_pages[page].Frame, _firstId + page);
            return;
        }

        _store.Context.Steps.WaitForPage(_store.Cache.Loading(_pages[page].Frame));
        DecompressIfNeeded(page, missed: false);
    }

    /// <summary>Makes a page dirty, reading it first if it is not in the pool.</summary>
    public void Modify(int page)
    {
        if (_store.IsLoading)
        {
            return;
        }

        if (!IsCached(page))
        {
            Fetch(page);
        }

        if (_compressesOnChange)
        {
            ChangeCompressedPage();
        }

        _pool.Checkpoints.StartIfDue();
        _pool.MarkDirty(_pages[page].Frame, this, page);
        if (_pool.Settings.FullPageWrites && _pages[page].LoggedAt != _pool.Checkpoints.Number)
        {
            _pages[page].LoggedAt = _pool.Checkpoints.Number;
            _store.Log.Append(_pageSize);
        }
    }

    /// <summary>Starts loading the simulator's own record of a page.</summary>
    internal void PrefetchState(int page)
    {
        Prefetch.Item(_pages, page);
        _file.Expect(Offset(page));
    }

    /// <summary>Starts loading the frame that this record names.</summary>
    internal void PrefetchFrame(int page) => _store.Cache.PrefetchFrame(_pages[page].Frame);

    /// <summary>The page's contents are no longer needed, so it will not be written. It keeps its frame.</summary>
    internal void Discard(int page)
    {
        Unpin(page);
        if (IsCached(page))
        {
            _pool.Clean(_pages[page].Frame, Cause.Eviction);
        }
    }

    /// <summary>Takes a discarded page's frame, if it has one. That counts as an eviction.</summary>
    internal void Drop(int page)
    {
        if (IsCached(page))
        {
            _store.Cache.Evict(_pages[page].Frame);
        }
    }

    /// <summary>Makes a cached page dirty and logs nothing, for an owner that writes its own log records.</summary>
    internal void MarkDirty(int page) => _pool.MarkDirty(_pages[page].Frame, this, page);

    /// <summary>The page's place in the order of dirtying, or null if it is not dirty.</summary>
    internal long? DirtiedAt(int page) => IsCached(page) ? _pool.DirtiedAt(_pages[page].Frame) : null;

    /// <summary>What the cache's policy keeps with a cached page. Under a clock, that is its use count.</summary>
    internal int MarkOf(int page) => _store.Cache.Queues.Mark(_pages[page].Frame);

    /// <summary>Marks a dirty page clean, and returns the write that this calls for.</summary>
    internal PageWrite Clean(int page, Cause cause) => _pool.Clean(_pages[page].Frame, cause)!.Value;

    /// <summary>Has a cached page written if it is dirty. It stays in the pool.</summary>
    internal void WriteBack(int page, Cause cause) => _pool.WriteBack(_pages[page].Frame, cause);

    /// <summary>Takes a cached page out of the pool ahead of its turn.</summary>
    internal void Evict(int page)
    {
        _pool.Evict(_pages[page].Frame);
        _store.Cache.Remove(_pages[page].Frame);
    }

    /// <summary>Puts a page in the pool at no cost, since it was read before the run began.</summary>
    internal void Preload(int page)
    {
        _pages[page].Frame = _store.Cache.Add(_firstId + page, CachedSize);
        _pool.Order?.Added(_pages[page].Frame, _firstId + page, isNew: false);
    }

    /// <summary>Keeps a page in the pool until it is unpinned or freed. That does not count as a use.</summary>
    internal void Pin(int page)
    {
        if (!IsCached(page))
        {
            Fetch(page);
        }

        _pool.Tail?.Pin(_pages[page].Frame);
    }

    internal void Unpin(int page)
    {
        if (IsCached(page))
        {
            _pool.Tail?.Unpin(_pages[page].Frame);
        }
    }

    /// <summary>Counts as a use of the page if it is cached, and costs nothing.</summary>
    internal void Touch(int page) => _store.Cache.Touch(_pages[page].Frame, _firstId + page);

    /// <summary>
    /// Costs what evicting the page and reading it again would. The page keeps its frame, and a copy that is never used
    /// takes the way through the cache that it would have taken.
    /// </summary>
    internal void Reload(int page)
    {
        if (IsCached(page))
        {
            int copy = 0;
            _pool.Evict(_pages[page].Frame);
            _store.Fetch(ref copy, _firstId + page, _file, Offset(page), StoredSize, CachedSize);
        }
    }

    /// <summary>The log has been given all of the page, so its next write needs no copy.</summary>
    internal void NoteLoggedWhole(int page) => _pages[page].IsNew = true;

    /// <summary>Whether the page has not been written since it was allocated, or since all of it was logged.</summary>
    internal bool IsNew(int page) => _pages[page].IsNew;

    internal ref BufferedChanges ChangesOf(int page) => ref _pages[page].Changes;

    internal void Write(int page, Cause cause)
    {
        _pages[page].IsNew = false;
        _store.Context.Steps.Count(Counter.PageWrites);
        _store.Context.Steps.Compress(_pool.Uncompressed is null ? _codec : Codec.None, _pageSize);
        _file.Write(Offset(page), StoredSize, Use == PageUse.Undo ? Cause.Undo : cause);
    }

    internal void WriteAll()
    {
        for (int page = 0; page < Length; page++)
        {
            _pages[page].LoggedAt = 0;
            Write(page, Cause.Checkpoint);
        }
    }

    private bool TryUse(int page)
    {
        if (_pool.Order is null)
        {
            return _store.Cache.Touch(_pages[page].Frame, _firstId + page);
        }

        bool isCached = IsCached(page);
        if (isCached)
        {
            _pool.Order.Used(_pages[page].Frame, _firstId + page);
        }

        return isCached;
    }

    private void Fetch(int page)
    {
        _pool.Tail?.MakeRoom(CachedSize);
        _store.Fetch(ref _pages[page].Frame, _firstId + page, _file, Offset(page), StoredSize, CachedSize);
        _store.Context.Steps.Count(Counter.HeapMisses, Use == PageUse.Heap ? 1 : 0);
        _pool.Order?.Added(_pages[page].Frame, _firstId + page, isNew: false);
        DecompressIfNeeded(page, missed: true);
        if (_pages[page].Changes.Bytes > 0)
        {
            _store.Log.Record(_pool.ChangeBuffer!.Take(ref _pages[page].Changes));
            Modify(page);
        }
    }

    private void DecompressIfNeeded(int page, bool missed)
    {
        if (_codec != Codec.None && NeedsDecompressing(page, missed))
        {
            _store.Context.Steps.Decompress(_codec, _pageSize);
        }
    }

    private void ChangeCompressedPage()
    {
        _changes++;
        if (_changes % ChangesPerCompression == 0)
        {
            _store.Context.Steps.Compress(_codec, _pageSize);
            _store.Log.Append(StoredSize);
        }
    }

    // A pool of compressed pages keeps uncompressed copies of some, and makes one of this page if it has none.
    private bool NeedsDecompressing(int page, bool missed)
    {
        if (_pool.Uncompressed is not { } copies)
        {
            return missed;
        }

        if (copies.Touch(_pages[page].CopyFrame, _firstId + page))
        {
            return false;
        }

        _pages[page].CopyFrame = copies.Add(_firstId + page, _pageSize);
        return true;
    }

    private long Offset(int page) => (long)page * StoredSize;

    private struct PageState
    {
        public int Frame;
        public int CopyFrame;

        /// <summary>The number of the checkpoint after which the whole page was last logged.</summary>
        public int LoggedAt;
        public BufferedChanges Changes;
        public bool IsNew;
    }
}
