using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Rows in pages, in no order. Freed space is reused, and a row larger than a page takes a chain of pages.</summary>
/// <param name="pool">Where the pages live.</param>
/// <param name="keySize">The bytes of key that are stored with each value.</param>
/// <param name="rowOverhead">Bytes for each row beyond those.</param>
internal sealed class Heap(BufferPool pool, int keySize, double rowOverhead) : ISelfChecking
{
    private const int None = -1;

    private readonly PagedFile _file = pool.CreateFile();
    private readonly int _usable = pool.Settings.UsableBytes;
    private readonly Stack<uint> _freeRows = new();

    // Pages that may have room, the one being filled on top.
    private readonly Stack<int> _roomy = new();
    private HeapPage[] _pages = [];
    private (int Page, Entry Entry)[] _rows = [];
    private uint _rowCount;

    public LevelShape Describe()
    {
        double pages = pool.Store.Context.Scale.Grow(_file.PagesInUse);
        return new LevelShape("heap", pages, pages * pool.Settings.PageSize);
    }

    public Entry Read(uint row)
    {
        for (int page = _rows[row].Page; page != None; page = _pages[page].Next)
        {
            _file.Read(page);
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
        _rows[row] = (bytes > _usable ? NewChain(bytes) : Place(bytes), entry);
        pool.Store.Log.Record(keySize + entry.Length);
        return row;
    }

    /// <summary>Rewrites a row where it is if it fits there, and returns where it is now.</summary>
    public uint Update(uint row, Entry entry)
    {
        (int first, Entry old) = _rows[row];
        int growth = Bytes(entry) - Bytes(old);
        if (growth != 0 && (_pages[first].Next != None || _pages[first].Used + growth > _usable))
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
        pool.Store.Log.Record(keySize + entry.Length);
        return row;
    }

    public void Delete(uint row)
    {
        (int page, Entry entry) = _rows[row];
        _file.Modify(page);
        pool.Store.Log.Record(0);
        _rows[row].Page = None;
        _freeRows.Push(row);
        _pages[page].Used -= Bytes(entry);
        if (_pages[page].Used > 0)
        {
            Offer(page);
            return;
        }

        for (; page != None; page = _pages[page].Next)
        {
            _pages[page].IsOffered = false;
            _file.Free(page);
        }
    }

    public void CheckInvariants()
    {
        IGrouping<int, int>[] pages = [.. _rows.Take((int)_rowCount).Where(row => row.Page != None).GroupBy(row => row.Page, row => Bytes(row.Entry))];
        Invariant.Require(pages.All(page => page.Sum() == _pages[page.Key].Used), "heap pages count their bytes");
        Invariant.Require(pages.All(page => page.Count() == 1 || page.Sum() <= _usable), "no heap page is overfull");
        Invariant.Require(pages.Sum(page => Size.Units(page.Sum(), _usable)) == _file.PagesInUse, "every heap page in use holds a row");
    }

    private int Bytes(Entry entry) => Math.Max(1, (int)Math.Ceiling(keySize + entry.Length + rowOverhead));

    private int Place(int bytes)
    {
        int page;
        while (_roomy.TryPeek(out page) && (!_pages[page].IsOffered || _pages[page].Used + bytes > _usable))
        {
            _pages[_roomy.Pop()].IsOffered = false;
        }

        if (_roomy.Count == 0)
        {
            Offer(page = NewPage(None));
        }

        _file.Read(page);
        _file.Modify(page);
        _pages[page].Used += bytes;
        return page;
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
