using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// A table or an index, after SQLite's btree.c. An inner page has one child more than it has cells, and each cell's key
/// is at least that of everything in the child before it. <see cref="Balancer"/> keeps pages from over- or
/// underflowing.
/// </summary>
internal sealed class SqliteTree : IIndex, ISelfChecking
{
    private readonly SqliteDatabase _database;
    private readonly Pager _pager;
    private readonly Steps _steps;
    private readonly CellFormat _format;
    private readonly TwinChooser _twins;
    private readonly TreePath _path;
    private readonly Balancer _balancer;

    // The first overflow page of each entry that has any.
    private readonly Dictionary<long, int> _chains = [];

    // An operation that reads a row and then writes it keeps its cursor, and so searches once.
    private (long Turn, long Key) _search = (-1, 0);
    private bool _hasScannedDivider;

    public SqliteTree(SqliteDatabase database, CellFormat format)
    {
        _database = database;
        _pager = database.Pager;
        _steps = database.Context.Steps;
        _format = format;
        _twins = new TwinChooser(database.Context);
        _path = new TreePath(_pager.Read);
        _balancer = new Balancer(database, format, _path);
    }

    private NumberedPage Root => _balancer.Root;

    public bool Get(long key, out Entry entry)
    {
        int? level = Find(key);
        entry = level is { } found ? Fetch(found) : default;
        return level is not null;
    }

    public void Put(long key, Entry entry)
    {
        int? found = Find(key);
        if (found is not null && _format.HasInnerEntries)
        {
            // An UPDATE finds its row, and then files the new record by its key.
            Descend(key);
        }

        int level = found ?? 0;
        NumberedPage page = _path.Pages[level];
        int place = _path.Places[level];
        if (found is not null && page.Entries[place].Length == entry.Length)
        {
            Overwrite(page, place, entry);
            return;
        }

        int chain = _database.Overflow.Create(_format.OverflowPages(key, entry));
        if (found is not null)
        {
            Drop(page, place);
        }

        if (chain != OverflowChains.None)
        {
            _chains[key] = chain;
        }

        _balancer.Insert(page, place, key, entry);
        if (_balancer.IsOverfull(page))
        {
            _balancer.Balance(level);
            _steps.Watcher?.Invoke(new Picture($"key {PictureRow.Name(key)} overfills a page", Draw()));
        }
        else
        {
            _pager.Write(page.Number);
        }

        _search.Turn = -1;
    }

    public void Delete(long key)
    {
        if (Find(key) is not { } level)
        {
            return;
        }

        Drop(_path.Pages[level], _path.Places[level]);
        if (level > 0)
        {
            LiftPredecessor(level);
        }

        int balancedTo = _balancer.Balance(0);
        if (balancedTo < level)
        {
            _balancer.Balance(level);
        }

        _search.Turn = -1;
    }

    public void Seek(long key)
    {
        Find(key);
        _hasScannedDivider = false;
    }

    public bool Next(out long key, out Entry entry)
    {
        _search.Turn = -1;
        if (NextCell() is not { } level)
        {
            (key, entry) = (0, default);
            return false;
        }

        key = _path.Pages[level].Keys[_path.Places[level]];
        entry = Fetch(level);
        _path.Places[0]++;
        return true;
    }

    public IndexShape Describe()
    {
        NumberedPage[][] levels = Root.Levels();
        double fill = levels[0].Average(leaf => leaf.Bytes) / _format.Usable(0);
        var miniature = new PageMiniature(_database.Context);
        List<double> pages = miniature.LevelsAtFullSize(levels, fill, ChildrenInFullPage());

        // A get of a row that overflows spends its one read on that, so the leaves have to be cached too.
        double needed = pages.Skip(_chains.Count > 0 ? 0 : 1).Sum() * _format.PageSize;
        return new IndexShape(
            needed,
            TreeLevels.Structure(pages, fill),
            TreeLevels.Shapes(pages, _ => _format.PageSize)
        );
    }

    public IReadOnlyList<PictureRow> Draw()
    {
        static PictureRow Row(NumberedPage[] pages) =>
            new(pages[0].IsLeaf ? "leaves" : "inner", [.. pages.Select(page => page.Names())]);
        return [.. Root.Levels().Reverse().Select(Row)];
    }

    /// <summary>Builds the tree again with full pages, in a file that has just been emptied.</summary>
    public void Repack()
    {
        (long Key, Entry Entry)[] entries = [.. Entries(Root)];
        _chains.Clear();
        _search.Turn = -1;
        _balancer.StartPacking();
        foreach ((long key, Entry entry) in entries)
        {
            Put(key, entry);
        }

        _balancer.StopPacking();
    }

    /// <summary>Its pages, with those of its overflow chains.</summary>
    public int CountPages() =>
        Root.Levels().Sum(level => level.Length) + _chains.Values.Sum(_database.Overflow.CountPages);

    public void CheckInvariants()
    {
        (long Key, Entry Entry)[] entries = [.. Entries(Root)];
        Invariant.Require(entries.Zip(entries.Skip(1)).All(pair => pair.First.Key < pair.Second.Key), "keys ascend");
        Invariant.Require(
            entries.All(one =>
                _format.OverflowPages(one.Key, one.Entry)
                == _database.Overflow.CountPages(_chains.GetValueOrDefault(one.Key))
            ),
            "each entry has its overflow pages"
        );
        foreach (NumberedPage page in Root.Levels().SelectMany(level => level))
        {
            int bytes = Enumerable.Range(0, page.Count).Sum(place => _balancer.CellBytes(page, place));
            Invariant.Require(page.Bytes == bytes && !_balancer.IsOverfull(page), "pages count their bytes, and fit");
            Invariant.Require(page.Count > 0 || (page == Root && page.IsLeaf), "only an empty tree has an empty page");
            Invariant.Require(page.Children.Count == (page.IsLeaf ? 0 : page.Count + 1), "cells lie between children");
        }

        _database.CheckPages();
    }

    /// <summary>Leaves the cursor in the leaf where the key belongs, and returns the level that holds it.</summary>
    private int? Find(long key)
    {
        _twins.Choose(key);
        _pager.Twin = _twins.Twin;
        if (_search != (_steps.Turn, key))
        {
            _search = (_steps.Turn, key);
            Descend(key);
        }

        int level = _path.IsPastLeaf && _format.HasInnerEntries ? _path.Fork() ?? 0 : 0;
        return _path.Pages[level].HasAt(_path.Places[level], key) ? level : null;
    }

    // SQL looks a key up as the start of a range, so the search goes on past an equal key in an inner page.
    private void Descend(long key)
    {
        _pager.Read(Pager.Header);
        _pager.Held.Open(_path);
        _path.Top = Root.Level;
        _path.Enter(Root);
        for (int level = Root.Level; level > 0; level--)
        {
            _steps.Search(_path.Pages[level].Children.Count);
            _path.Places[level] = Search(_path.Pages[level], key);
            _path.EnterChild(level);
        }

        _steps.SearchAtFullSize(_path.Leaf.Count);
        _path.Places[0] = Search(_path.Leaf, key);
    }

    // A record is compared whole, so the bisection reads the overflow pages of each cell that it visits.
    private int Search(NumberedPage page, long key)
    {
        if (_chains.Count == 0 || !_format.HasInnerEntries)
        {
            return page.LowerBound(key);
        }

        int low = 0;
        int high = page.Count - 1;
        while (low <= high)
        {
            int middle = (low + high) / 2;
            _database.Overflow.Read(ChainOf(page.Keys[middle]));
            (low, high) = page.Keys[middle] < key ? (middle + 1, high) : (low, middle - 1);
        }

        return low;
    }

    private int ChainOf(long key) => _chains.TryGetValue(key, out int first) ? first : OverflowChains.None;

    private Entry Fetch(int level)
    {
        NumberedPage page = _path.Pages[level];
        int place = _path.Places[level];
        _database.Overflow.Read(ChainOf(page.Keys[place]));
        return page.Entries[place];
    }

    /// <summary>The level of a scan's next entry. Between two leaves, that may be the cell that divides them.</summary>
    private int? NextCell()
    {
        if (!_path.IsPastLeaf)
        {
            return 0;
        }

        if (_path.Fork() is not { } fork)
        {
            return null;
        }

        _hasScannedDivider = _format.HasInnerEntries && !_hasScannedDivider;
        if (_hasScannedDivider)
        {
            return fork;
        }

        _path.EnterNextLeaf(fork);
        return 0;
    }

    private void Overwrite(NumberedPage page, int place, Entry entry)
    {
        page.Entries[place] = entry;
        _pager.Write(page.Number);
        _database.Overflow.Overwrite(ChainOf(page.Keys[place]));
    }

    private void Drop(NumberedPage page, int place)
    {
        _pager.Write(page.Number);
        if (_chains.Remove(page.Keys[place], out int chain))
        {
            _database.Overflow.Free(chain);
        }

        _balancer.Remove(page, place);
    }

    // The gap in an inner page is filled by the entry before it, which is the last of the leaf that the search ended
    // in.
    private void LiftPredecessor(int level)
    {
        NumberedPage leaf = _path.Leaf;
        int last = leaf.Count - 1;
        _pager.Write(leaf.Number);
        _balancer.Insert(_path.Pages[level], _path.Places[level], leaf.Keys[last], leaf.Entries[last]);
        _balancer.Remove(leaf, last);
    }

    // A miniature may have no inner page to go by, so this takes a cell of the root, wherever that is.
    private double ChildrenInFullPage()
    {
        (long key, Entry entry) = Root.Count > 0 ? (Root.Last, Root.Entries[Root.Count - 1]) : default;
        return (double)_format.Usable(1) / _format.Bytes(level: 1, key, entry);
    }

    private IEnumerable<(long Key, Entry Entry)> Entries(NumberedPage page)
    {
        for (int place = 0; place <= page.Count; place++)
        {
            foreach ((long, Entry) below in page.IsLeaf ? [] : Entries(page.Children[place]))
            {
                yield return below;
            }

            if (place < page.Count && (page.IsLeaf || _format.HasInnerEntries))
            {
                yield return (page.Keys[place], page.Entries[place]);
            }
        }
    }
}
