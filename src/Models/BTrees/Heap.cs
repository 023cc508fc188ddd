using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>
/// Rows in pages, in no order, which are overwritten in place. Freed space is reused, and a row larger than a
/// page takes a chain of pages.
/// </summary>
internal sealed class Heap : ISelfChecking
{
    private const int None = -1;

    private readonly BufferPool _pool;
    private readonly TableLayout _layout;
    private readonly HeapSettings _settings;
    private readonly PagedFile _file;
    private readonly int _keySize;
    private readonly int _usable;
    private readonly Stack<uint> _freeRows = new();

    // Pages that may have room, the one being filled on top.
    private readonly Stack<int> _roomy = new();
    private HeapPage[] _pages = [];
    private (int Page, Entry Entry)[] _rows = [];
    private uint _rowCount;
    private (long Turn, int Page) _pinned = (-1, None);

    /// <param name="pool">Where the pages live.</param>
    /// <param name="layout">How they are compressed.</param>
    /// <param name="keySize">The bytes of key that are stored with each value.</param>
    /// <param name="settings">How rows are laid out.</param>
    public Heap(BufferPool pool, TableLayout layout, int keySize, HeapSettings settings)
    {
        _pool = pool;
        _layout = layout;
        _keySize = keySize;
        _settings = settings;
        _file = pool.CreateFile(PageUse.Heap, layout);
        _usable = pool.Settings.PageSize - (settings.HeapPageOverhead ?? pool.Settings.PageOverhead);
    }

    public long LiveRows => _rowCount - _freeRows.Count;

    /// <summary>A heap for values that are too large for a leaf or a bucket.</summary>
    public static Heap ForOverflow(BufferPool pool, TableLayout layout) =>
        new(pool, layout, keySize: 0, new HeapSettings { HeapRowOverhead = layout.RowOverhead });

    public LevelShape Describe()
    {
        double pages = _pool.Miniature.AtFullSize(_file.PagesInUse);
        return new LevelShape("heap", pages, pages * _file.StoredSize);
    }

    /// <summary>Prefetches the rows that the calls' entries point at, and then their pages.</summary>
    public void Expect(ReadOnlySpan<UpcomingCall> calls)
    {
        foreach (UpcomingCall call in calls)
        {
            Prefetch.Item(_rows, call.Found?.Tag ?? 0);
        }

        foreach (UpcomingCall call in calls)
        {
            if (call.Found is { Kind: EntryKind.Reference } pointer)
            {
                int page = _rows[pointer.Tag].Page;
                Prefetch.Item(_pages, page);
                _file.PrefetchState(page);
            }
        }
    }

    public Entry Read(uint row)
    {
        for (int page = _rows[row].Page; page != None; page = _pages[page].Next)
        {
            // A scan keeps its page pinned, so the rows that it finds there are one use of it.
            if (_pinned != (_pool.Store.Context.Steps.Turn, page))
            {
                _pinned = (_pool.Store.Context.Steps.Turn, page);
                _file.Read(page);
            }
        }

        return _rows[row].Entry;
    }

    public uint Insert(Entry entry)
    {
        if (!_freeRows.TryPop(out uint row))
        {
            row = _rowCount++;
            Arrays.Reserve(ref _rows, (int)_rowCount);
        }

        int bytes = Bytes(entry);
        int page = bytes > _usable ? NewChain(bytes) : Place(bytes);
        _rows[row] = (page, entry);
        _pool.Store.Log.Record(_keySize + entry.Length);
        return row;
    }

    /// <summary>Rewrites a row where it is if it fits there, and returns where it is now.</summary>
    public uint Update(uint row, Entry entry)
    {
        (int first, Entry old) = _rows[row];
        int growth = Bytes(entry) - Bytes(old);
        if (!FitsInPlace(first, growth))
        {
            uint moved = Insert(entry);
            Delete(row);
            return moved;
        }

        for (int page = first; page != None; page = _pages[page].Next)
        {
            _file.Modify(page);
        }

        _pages[first].Used += growth;
        _rows[row].Entry = entry;
        _pool.Store.Log.Record(_keySize + entry.Length);
        return row;
    }

    public void Delete(uint row)
    {
        (int page, Entry entry) = _rows[row];
        _file.Modify(page);
        _pool.Store.Log.Record(0);
        _rows[row].Page = None;
        _freeRows.Push(row);
        _pages[page].Used -= Bytes(entry);
        Release(page);
    }

    public void CheckInvariants()
    {
        var liveRows = _rows.Take((int)_rowCount).Where(row => row.Page != None);
        IGrouping<int, int>[] pages = [.. liveRows.GroupBy(row => row.Page, row => Bytes(row.Entry))];
        Invariant.Require(pages.All(page => page.Sum() == _pages[page.Key].Used), "heap pages count their bytes");
        Invariant.Require(pages.All(page => page.Count() == 1 || page.Sum() <= _usable), "no heap page is overfull");
        long withRows = pages.Sum(page => Size.Units(page.Sum(), _usable));
        Invariant.Require(withRows == _file.PagesInUse, "every heap page in use holds a row");
    }

    private int Bytes(Entry entry) =>
        _settings.RowBytes(_keySize + entry.Length + _layout.LengthOverhead(entry.Length));

    private bool FitsInPlace(int page, int growth) =>
        growth == 0 || (_pages[page].Next == None && _pages[page].Used + growth <= _usable);

    private void Release(int page)
    {
        if (_pages[page].Used > 0)
        {
            Offer(page);
            return;
        }

        while (page != None)
        {
            _pages[page].IsOffered = false;
            _file.Free(page);
            page = _pages[page].Next;
        }
    }

    private int Place(int bytes)
    {
        int page = PageWithRoom(bytes);
        _file.Read(page);
        _file.Modify(page);
        _pages[page].Used += bytes;
        return page;
    }

    private int PageWithRoom(int bytes)
    {
        double reserved = (1 - _settings.HeapFill) * _pool.Settings.PageSize;
        double limit = _usable - reserved;
        while (_roomy.TryPeek(out int page))
        {
            ref HeapPage state = ref _pages[page];
            if (state.IsOffered && state.Used + bytes <= limit)
            {
                return page;
            }

            state.IsOffered = false;
            _roomy.Pop();
        }

        int empty = NewPage(None);
        Offer(empty);
        return empty;
    }

    private int NewChain(int bytes)
    {
        int first = None;
        for (long i = Size.Units(bytes, _usable); i > 0; i--)
        {
            first = NewPage(first);
        }

        _pages[first].Used = bytes;
        return first;
    }

    private int NewPage(int next)
    {
        int page = _file.Allocate();
        Arrays.Reserve(ref _pages, page + 1);
        _pages[page] = new HeapPage { Next = next };
        return page;
    }

    private void Offer(int page)
    {
        if (!_pages[page].IsOffered)
        {
            _pages[page].IsOffered = true;
            _roomy.Push(page);
        }
    }

    private struct HeapPage
    {
        public int Used;
        public int Next;
        public bool IsOffered;
    }
}
