using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// One of LMDB's databases: a B+tree of which a write copies the whole path, once in each transaction. An inner page
/// has a key for each child, the lowest that the child may hold. <see cref="Reshaper"/> splits and merges its pages.
/// </summary>
internal sealed class LmdbTree : IIndex, ISelfChecking
{
    private readonly StoreContext _context;
    private readonly Steps _steps;
    private readonly MappedPages _pages;
    private readonly NodeFormat _format;
    private readonly TreePath _path;
    private readonly PageCopier _copier;
    private readonly Reshaper _reshaper;
    private readonly Dictionary<long, (int First, int Count)> _overflow = [];

    // An operation that reads a row and then writes it keeps its cursor, and so searches once.
    private (long Turn, long Key) _search = (-1, 0);

    /// <param name="context">The host.</param>
    /// <param name="pages">The file.</param>
    /// <param name="format">The sizes of its nodes.</param>
    /// <param name="isShrunken">Whether it is the miniature of a larger tree.</param>
    public LmdbTree(StoreContext context, MappedPages pages, NodeFormat format, bool isShrunken)
    {
        _context = context;
        _steps = context.Steps;
        _pages = pages;
        _format = format;
        _path = new TreePath(pages.Read);
        _copier = new PageCopier(pages, isShrunken ? new PathTwins(context, () => Root.Levels(), AtFullSize) : null);
        _reshaper = new Reshaper(_copier, format, _path);
        IsShrunken = isShrunken;
    }

    /// <summary>Whether keys above all others are put with MDB_APPEND.</summary>
    public bool Appends { get; init; }

    /// <summary>Checks the invariants that it shares with the other trees of its file.</summary>
    public Action? CheckFile { get; init; }

    /// <summary>Set by every write.</summary>
    public bool IsChanged { get; set; }

    public long FirstKey
    {
        get
        {
            Find(0);
            return _path.Leaf.Keys[0];
        }
    }

    private bool IsShrunken { get; }

    private NumberedPage Root => _reshaper.Root;

    public bool Get(long key, out Entry entry)
    {
        bool found = Find(key);
        entry = found ? Fetch() : default;
        return found;
    }

    public void Put(long key, Entry entry)
    {
        bool found = Find(key);
        CopyPath(key);
        NumberedPage leaf = _path.Leaf;
        int place = _path.Places[0];
        bool isAppend = Appends && _path.IsPastLeaf && _path.Fork() is null;
        if (found)
        {
            leaf.Bytes -= _format.Bytes(leaf, place);
            leaf.Entries[place] = entry;
        }
        else
        {
            leaf.Insert(place, key, entry);
        }

        leaf.Bytes += _format.Bytes(leaf, place);
        PlaceValue(key, _format.OverflowPages(entry));
        if (leaf.Bytes > _format.Usable)
        {
            _reshaper.Split(isAppend);
            _steps.Watcher?.Invoke(new Picture($"key {PictureRow.Name(key)} splits a leaf", Draw()));
        }
    }

    public void Delete(long key)
    {
        if (!Find(key))
        {
            return;
        }

        CopyPath(key);
        PlaceValue(key, pages: 0);
        _path.Leaf.Bytes -= _format.Bytes(_path.Leaf, _path.Places[0]);
        _path.Leaf.RemoveAt(_path.Places[0]);
        _reshaper.Rebalance(level: 0);
    }

    public void Seek(long key) => Find(key);

    public bool Next(out long key, out Entry entry)
    {
        _search.Turn = -1;
        if (_path.IsPastLeaf)
        {
            if (_path.Fork() is not { } fork)
            {
                (key, entry) = (0, default);
                return false;
            }

            _path.EnterNextLeaf(fork);
        }

        key = _path.Leaf.Keys[_path.Places[0]];
        entry = Fetch();
        _path.Places[0]++;
        return true;
    }

    public IndexShape Describe()
    {
        NumberedPage[][] levels = Root.Levels();
        List<double> pages = AtFullSize(levels);

        // A get of an overflow value spends its one read on that, so the leaves have to be cached too.
        double needed = pages.Skip(_overflow.Count > 0 ? 0 : 1).Sum() * _format.PageSize;
        return new IndexShape(
            needed,
            TreeLevels.Structure(pages, Fill(levels[0])),
            TreeLevels.Shapes(pages, _ => _format.PageSize)
        );
    }

    public IReadOnlyList<PictureRow> Draw() => TreeLevels.Draw(Root.Levels());

    /// <summary>The numbers of its pages, with those of its overflow values.</summary>
    public IEnumerable<int> Pages() =>
        [
            .. Root.Levels().SelectMany(level => level).Select(page => page.Number),
            .. _overflow.Values.SelectMany(run => Enumerable.Range(run.First, run.Count)),
        ];

    public void CheckInvariants()
    {
        CheckPage(Root, 0, long.MaxValue);
        CheckFile?.Invoke();
    }

    private bool Find(long key)
    {
        if (_search != (_steps.Turn, key))
        {
            _search = (_steps.Turn, key);
            Descend(key);
        }

        return _path.Leaf.HasAt(_path.Places[0], key);
    }

    private void Descend(long key)
    {
        _path.Top = Root.Level;
        _path.Enter(Root);
        for (int level = Root.Level; level > 0; level--)
        {
            NumberedPage page = _path.Pages[level];
            _steps.Search(page.Count);
            _path.Places[level] = page.LowerBound(key + 1) - 1;
            _path.EnterChild(level);
        }

        if (IsShrunken)
        {
            _steps.SearchAtFullSize(_path.Leaf.Count);
        }
        else
        {
            _steps.Search(_path.Leaf.Count);
        }

        _path.Places[0] = _path.Leaf.LowerBound(key);
    }

    private Entry Fetch()
    {
        int place = _path.Places[0];
        (int first, int count) = _overflow.GetValueOrDefault(_path.Leaf.Keys[place]);
        for (int page = first; page < first + count; page++)
        {
            _pages.Read(page);
        }

        return _path.Leaf.Entries[place];
    }

    private void CopyPath(long key)
    {
        IsChanged = true;
        _search.Turn = -1;
        _copier.CopyPath(_path, key);
    }

    // Gives a key's value so many overflow pages, in place of any that it had.
    private void PlaceValue(long key, int pages)
    {
        if (_overflow.Remove(key, out (int First, int Count) old))
        {
            // The first page says how many there are.
            _pages.Read(old.First);
            if (pages > 0 && _copier.TryOverwrite(old.First, old.Count, pages))
            {
                _overflow[key] = old;
                return;
            }

            _copier.Release(old.First, old.Count, level: 0);
        }

        if (pages > 0)
        {
            _overflow[key] = (_copier.Allocate(pages, level: 0), pages);
        }
    }

    private double Fill(TreePage[] leaves) => leaves.Cast<NumberedPage>().Average(leaf => leaf.Bytes) / _format.Usable;

    private List<double> AtFullSize(TreePage[][] levels) =>
        new PageMiniature(_context).LevelsAtFullSize(
            levels,
            Fill(levels[0]),
            (double)_format.Usable / _format.ChildBytes
        );

    private void CheckPage(NumberedPage page, long low, long high)
    {
        long[] keys = page.Keys[..page.Count];
        Invariant.Require(keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second), "keys ascend");
        Invariant.Require(keys.All(key => key >= low && key < high), "keys lie between their separators");
        Invariant.Require(
            page.Bytes == _format.Bytes(page) && page.Bytes <= _format.Usable,
            "pages count their bytes, and fit"
        );
        Invariant.Require(
            page.IsLeaf ? page.Count > 0 || page == Root : page.Count > 1 && page.Children.Count == page.Count,
            "a leaf has a row, and an inner page two children"
        );
        for (int place = 0; place < page.Children.Count; place++)
        {
            CheckPage(page.Children[place], keys[place], place + 1 < keys.Length ? keys[place + 1] : high);
        }
    }
}
