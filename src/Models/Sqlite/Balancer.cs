using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// Keeps the pages of one tree between a third full and full, as SQLite's balance() does. A page that is not pools its
/// cells with those of two siblings, and they are dealt out evenly to as few pages as will hold them. That changes the
/// parent, which is looked at next. The root never moves: the tree grows and shrinks just below it.
/// </summary>
internal sealed class Balancer
{
    private const int Siblings = 3;

    private readonly Pager _pager;
    private readonly FreeList _freeList;
    private readonly CellFormat _format;
    private readonly TreePath _path;
    private readonly Stack<NumberedPage> _spare = new();
    private readonly List<NumberedPage> _siblings = [];
    private readonly NumberedPage _pool = new();
    private readonly CellDealer _dealer = new();
    private bool _isPacking;

    public Balancer(SqliteDatabase database, CellFormat format, TreePath path)
    {
        _pager = database.Pager;
        _freeList = database.FreeList;
        _format = format;
        _path = path;
        Root = NewPage(level: 0);
    }

    public NumberedPage Root { get; private set; }

    /// <summary>Starts an empty tree, whose pages are left full as ascending keys are put in it.</summary>
    public void StartPacking()
    {
        Root = NewPage(level: 0);
        _isPacking = true;
    }

    public void StopPacking() => _isPacking = false;

    public int CellBytes(NumberedPage page, int place) =>
        _format.Bytes(page.Level, page.Keys[place], page.Entries[place]);

    public bool IsOverfull(NumberedPage page) => page.Bytes > _format.Usable(page.Level);

    public void Insert(NumberedPage page, int place, long key, Entry entry)
    {
        page.Insert(place, key, entry);
        page.Bytes += CellBytes(page, place);
    }

    public void Remove(NumberedPage page, int place)
    {
        page.Bytes -= CellBytes(page, place);
        page.RemoveAt(place);
    }

    /// <summary>
    /// Mends the cursor's pages from a level upwards, and returns the first level that it left alone.
    /// </summary>
    public int Balance(int level)
    {
        for (; level <= Root.Level; level++)
        {
            NumberedPage page = _path.Pages[level];
            bool isRoot = level == Root.Level;
            if (!IsOverfull(page) && (isRoot || !IsUnderfull(page)))
            {
                break;
            }

            if (isRoot)
            {
                PushRootDown();
            }

            NumberedPage parent = _path.Pages[level + 1];
            _pager.Write(parent.Number);
            if (IsAppend(level))
            {
                StartLastLeaf(parent);
            }
            else
            {
                ShareWithSiblings(parent, _path.Places[level + 1]);
            }
        }

        return level;
    }

    private static void CopyAll(NumberedPage from, NumberedPage to)
    {
        to.Append(from, 0, from.Count);
        to.Children.AddRange(from.Children);
        to.Bytes += from.Bytes;
    }

    private bool IsUnderfull(NumberedPage page) => 3 * (_format.Usable(page.Level) - page.Bytes) > 2 * _format.PageSize;

    /// <summary>Whether the cell that overfills a leaf of rowids is the last under its parent.</summary>
    private bool IsAppend(int level) =>
        level == 0
        && !_format.HasInnerEntries
        && IsOverfull(_path.Leaf)
        && _path.Places[0] == _path.Leaf.Count - 1
        && _path.Places[1] == _path.Pages[1].Count;

    // The full leaf stays as it was before the cell came, and so is not written.
    private void StartLastLeaf(NumberedPage parent)
    {
        NumberedPage full = _path.Leaf;
        NumberedPage last = NewPage(level: 0);
        Insert(last, 0, full.Last, full.Entries[full.Count - 1]);
        Remove(full, full.Count - 1);
        Insert(parent, parent.Count, full.Last, default);
        parent.Children.Add(last);
    }

    private void PushRootDown()
    {
        NumberedPage child = NewPage(Root.Level, near: Root.Number);
        CopyAll(Root, child);
        Root.Clear(child.Level + 1);
        Root.Children.Add(child);
        _path.Pages[child.Level] = child;
        _path.Pages[Root.Level] = Root;
        _path.Places[Root.Level] = 0;
    }

    private void PullRootUp()
    {
        NumberedPage child = Root.Children[0];
        Root.Clear(child.Level);
        CopyAll(child, Root);
        Free(child);
    }

    private void ShareWithSiblings(NumberedPage parent, int place)
    {
        int count = Math.Min(_isPacking ? Siblings - 1 : Siblings, parent.Children.Count);
        int first = Math.Clamp(place - 1, 0, parent.Children.Count - count);

        // Between leaves of rowids the parent has only a copy of a key. Any other divider is a cell like the rest.
        bool poolsDividers = _format.HasInnerEntries || parent.Level > 1;
        Pool(parent, first, count, poolsDividers);
        List<int> ends = _dealer.Deal(_format.Usable(_pool.Level), poolsDividers, evenly: !_isPacking);
        while (_siblings.Count < ends.Count)
        {
            _siblings.Add(NewPage(_pool.Level, near: _siblings[^1].Number));
        }

        SortSiblings(ends.Count);
        int start = 0;
        for (int i = 0; i < ends.Count; i++)
        {
            NumberedPage page = _siblings[i];
            Fill(page, start, ends[i]);
            parent.Children.Insert(first + i, page);
            if (i < ends.Count - 1)
            {
                int divider = poolsDividers ? ends[i] : ends[i] - 1;
                Insert(parent, first + i, _pool.Keys[divider], poolsDividers ? _pool.Entries[divider] : default);
                start = divider + 1;
            }
        }

        for (int i = ends.Count; i < count; i++)
        {
            Free(_siblings[i]);
        }

        if (parent == Root && Root.Count == 0)
        {
            PullRootUp();
        }
    }

    // The siblings that stay are put in the order of the file, which helps scans.
    private void SortSiblings(int count) =>
        CollectionsMarshal.AsSpan(_siblings)[..count].Sort(static (a, b) => a.Number - b.Number);

    // Takes some children and the dividers between them out of their parent, and lays their cells out in one row.
    private void Pool(NumberedPage parent, int first, int count, bool poolsDividers)
    {
        _siblings.Clear();
        _pool.Clear(parent.Level - 1);
        for (int i = 0; i < count; i++)
        {
            NumberedPage sibling = parent.Children[first + i];
            _siblings.Add(sibling);
            _pager.Read(sibling.Number);
            CopyAll(sibling, _pool);
            if (i < count - 1)
            {
                _pool.Append(parent, first, poolsDividers ? 1 : 0);
                Remove(parent, first);
            }
        }

        parent.Children.RemoveRange(first, count);
        _dealer.Sizes.Clear();
        for (int place = 0; place < _pool.Count; place++)
        {
            _dealer.Sizes.Add(CellBytes(_pool, place));
        }
    }

    private void Fill(NumberedPage page, int start, int end)
    {
        _pager.Write(page.Number);
        page.Clear(_pool.Level);
        page.Append(_pool, start, end - start);
        for (int place = start; place < end; place++)
        {
            page.Bytes += _dealer.Sizes[place];
        }

        for (int place = start; place <= end && !page.IsLeaf; place++)
        {
            page.Children.Add(_pool.Children[place]);
        }
    }

    private NumberedPage NewPage(int level, int near = 0)
    {
        NumberedPage page = _spare.TryPop(out NumberedPage? spare) ? spare : new NumberedPage();
        page.Clear(level);
        page.Number = _freeList.Allocate(near);
        return page;
    }

    private void Free(NumberedPage page)
    {
        _freeList.Free(page.Number);
        _spare.Push(page);
    }
}
