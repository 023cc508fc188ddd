using IndexSim.Core;
using IndexSim.Models.Pages;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Heaps;

/// <summary>A heap's pages, and the choice of one for a new tuple, as in RelationGetBufferForTuple.</summary>
internal sealed class HeapFile : IPageContents
{
    private const int NoPage = -1;

    // A table gives up the empty pages at its end once they are this many, or a sixteenth of it.
    private const int PagesWorthTruncating = 1000;
    private const int ShareWorthTruncating = 16;

    private readonly Instance _instance;
    private readonly FreeSpaceMap _map;
    private readonly TupleLayout _tuples;
    private readonly int _pageSize;
    private readonly int _usable;
    private readonly int _slotSize;
    private readonly int _mostSlots;
    private readonly int _expectedTuples;
    private HeapPage[] _pages = [];
    private int _target = NoPage;

    /// <param name="instance">The server.</param>
    /// <param name="spec">The table.</param>
    /// <param name="fill">How full inserts make a page.</param>
    /// <param name="tuples">The layout of its tuples.</param>
    public HeapFile(Instance instance, IndexSpec spec, double fill, TupleLayout tuples)
    {
        HeapSettings heap = instance.Heap;
        _instance = instance;
        _pageSize = instance.Layout.PageSize;
        _usable = _pageSize - (heap.HeapPageOverhead ?? instance.Pool.Settings.PageOverhead);
        _slotSize = heap.HeapSlotSize;
        int bareHeader = (int)heap.HeapRowOverhead / heap.RowAlignment * heap.RowAlignment;
        _mostSlots = Math.Clamp(_usable / Math.Max(1, bareHeader + _slotSize), 1, 1 << Tid.SlotBits);

        // Updates leave a few more line pointers than tuples.
        _expectedTuples = Math.Min(_mostSlots, 2 + (_usable / (tuples.TupleBytes(spec.ValueSize) + _slotSize)));
        _map = new FreeSpaceMap(_pageSize);
        _tuples = tuples;
        Reserved = (int)Math.Round((1 - fill) * _pageSize);
        Relation = new Relation(instance, PageUse.Heap, spec, this);
    }

    public Relation Relation { get; }

    /// <summary>The bytes of each page that inserts leave for updates.</summary>
    public int Reserved { get; }

    public int Pages { get; private set; }

    public HeapPage this[int page] => _pages[page];

    /// <summary>The largest tuple that a page has room for.</summary>
    public int Room(int page)
    {
        HeapPage state = _pages[page];
        bool hasNoSlot = state.Count >= _mostSlots && state.UnusedSlots == 0;
        return hasNoSlot ? 0 : Math.Max(0, Hole(state) - _slotSize);
    }

    /// <summary>
    /// Tries the page that took the last tuple, then those that the free space map offers, and then adds one.
    /// </summary>
    /// <param name="bytes">The tuple's size.</param>
    /// <param name="heldPage">A page that the caller has pinned.</param>
    public int PageWithRoom(int bytes, int heldPage = NoPage)
    {
        // A page with a few idle line pointers counts as empty, or a large tuple could never reuse one.
        int nearlyEmpty = _usable - (_slotSize * (2 + (_mostSlots / 8)));
        int wanted = Math.Max(bytes, Math.Min(bytes + Reserved, nearlyEmpty));
        int page = _target != NoPage ? _target : _map.Find(wanted);
        page = page != NoPage ? page : Pages - 1;
        while (page != NoPage)
        {
            if (page != heldPage)
            {
                Relation.File.Read(page);
            }

            if (Room(page) >= wanted)
            {
                _target = page;
                return page;
            }

            OfferRoom(page);
            page = _map.FindNear(page, wanted);
        }

        _target = Extend(bytes);
        return _target;
    }

    public void OfferRoom(int page) => _map.Record(page, Math.Min(Room(page), LargestTuple - 1));

    /// <summary>Vacuum's last acts. They also make every client forget the page that it was filling.</summary>
    public void EndVacuum()
    {
        Truncate();
        _map.Publish();
        _target = NoPage;
    }

    public int UsedBytes(int page) => _pageSize - Hole(_pages[page]);

    public double CompressedBytes(int page, Compressor codec)
    {
        HeapPage state = _pages[page];
        int tuples = 0;
        foreach (ref LinePointer pointer in state.Slots)
        {
            tuples += pointer.HasTuple ? 1 : 0;
        }

        int payload = _tuples.PayloadIn(state.TupleBytes, tuples);

        int headerAndIdleSlots = _pageSize - _usable + ((state.Count - tuples) * _slotSize);
        return headerAndIdleSlots + codec.OfTuples(tuples, _tuples.IndexedBytes) + codec.OfValues(payload, tuples);
    }

    public LevelShape Describe()
    {
        double pages = _instance.Miniature.AtFullSize(Pages);
        return new LevelShape("heap", pages, pages * Relation.File.StoredSize);
    }

    public void CheckInvariants()
    {
        foreach (HeapPage page in _pages.Take(Pages))
        {
            LinePointer[] slots = page.Slots.ToArray();
            Invariant.Require(page.TupleBytes == slots.Sum(slot => slot.Bytes), "heap pages count their bytes");
            Invariant.Require(Hole(page) >= 0, "no heap page is overfull");
            Invariant.Require(!page.IsAllVisible || page.IsSettled(), "the visibility map is right");
        }
    }

    private int LargestTuple => _usable - _slotSize;

    private int Hole(HeapPage page) => _usable - page.TupleBytes - (page.Count * _slotSize);

    private int Extend(int bytes)
    {
        if (bytes > LargestTuple)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(_pageSize)} cannot hold a row of {bytes} B. Raise pageSize."
            );
        }

        int page = Relation.Allocate();
        Pages = page + 1;
        Arrays.Reserve(ref _pages, Pages);
        _pages[page] = new HeapPage(_expectedTuples);
        return page;
    }

    private void Truncate()
    {
        int kept = Pages;
        while (kept > 0 && _pages[kept - 1].IsEmpty)
        {
            kept--;
        }

        long enough = Math.Min(_instance.Miniature.Rows(PagesWorthTruncating), Pages / ShareWorthTruncating);
        if (Pages - kept < enough)
        {
            return;
        }

        // Freed from the end, they come back in file order.
        while (Pages > kept)
        {
            Pages--;
            _map.Record(Pages, 0);
            Relation.File.Free(Pages);
        }
    }
}
