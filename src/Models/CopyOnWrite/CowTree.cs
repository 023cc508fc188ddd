using IndexSim.Core;
using IndexSim.Models.Shared;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.CopyOnWrite;

/// <summary>
/// A B+tree over a <see cref="CowPager"/>. A full page splits in half, or at the right edge when keys ascend. Pages do
/// not merge; an empty one is removed. A value too large for half a leaf has a block of its own, which is not cached.
/// </summary>
internal sealed class CowTree : IIndex, ISelfChecking
{
    // What a leaf holds in place of an overflow value: an offset and a length. Assumed.
    private const int AddressSize = 12;

    private readonly CowPager _pager;
    private readonly CopyOnWriteSettings _settings;
    private readonly Steps _steps;
    private readonly int _keySize;
    private readonly int _largestInline;
    private readonly int _leafCapacity;
    private readonly long _firstId;
    private readonly List<CowPage> _pages = [];
    private readonly Stack<CowPage> _spare = new();
    private readonly Dictionary<long, FileBlock> _overflow = [];
    private CowPage _root;

    // The cursor: where the last search or scan ended.
    private (long Turn, long Key) _search = (-1, 0);
    private CowPage _leaf;
    private int _place;

    public CowTree(CowPager pager, IndexSpec spec)
    {
        _pager = pager;
        _settings = pager.Settings;
        _steps = pager.Store.Context.Steps;
        _keySize = spec.KeySize;
        double largestEntry = _keySize + AddressSize + Math.Max(_settings.RowOverhead, _settings.ChildOverhead);
        if (Math.Min(Usable(0), Usable(1)) < 4 * largestEntry)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page cannot hold four keys of {_keySize} B. Raise pageSize or innerPageSize."
            );
        }

        _largestInline = (int)((Usable(0) / 2) - _keySize - _settings.RowOverhead);
        double rowBytes = _keySize + _settings.RowOverhead + Inline(new Entry(spec.ValueSize, 0));
        _leafCapacity = 1 + (int)(Usable(0) / rowBytes);
        _firstId = pager.NewIds();
        _root = NewPage(level: 0, parent: null);
        _leaf = _root;
        pager.Trees.Add(this);
    }

    public bool Get(long key, out Entry entry)
    {
        bool found = Find(key);
        entry = found ? Fetch(_place) : default;
        return found;
    }

    public void Put(long key, Entry entry)
    {
        bool found = Find(key);
        _pager.Store.Log.Record(_keySize + entry.Length);
        if (found)
        {
            DropValue(key);
            _leaf.Entries[_place] = entry;
        }
        else
        {
            _leaf.Insert(_place, key, entry);
        }

        if (entry.Length > _largestInline)
        {
            _steps.Compress(_settings.Compression, entry.Length);
            _overflow[key] = _pager.WriteBlock(_settings.PageOverhead + _pager.Compressed(entry.Length), Cause.Direct);
        }

        _leaf.ValueBytes += Inline(entry);
        bool splits = _leaf.Bytes > Usable(0);
        Grow(_leaf, _place);
        if (splits)
        {
            _steps.Watcher?.Invoke(new Picture($"key {PictureRow.Name(key)} splits a leaf", Draw()));
        }

        _pager.AddUpdate(_leaf, Inline(entry));
        _pager.Evictor.AfterWrite();
    }

    public void Delete(long key)
    {
        if (!Find(key))
        {
            return;
        }

        _pager.Store.Log.Record(_keySize);
        DropValue(key);
        _leaf.RemoveAt(_place);
        CowPage page = _leaf;
        while (page.Count == 0 && page.Parent is { } parent)
        {
            parent.RemoveAt(PlaceOf(page));
            parent.Keys[0] = 0;
            Free(page);
            page = parent;
        }

        _pager.Modify(page);
        while (_root.Level > 0 && _root.Count == 1)
        {
            CowPage only = Child(_root, 0);
            Free(_root);
            _root = only;
            only.Parent = null;
        }

        _pager.Evictor.AfterWrite();
    }

    public void Seek(long key) => Find(key);

    public bool Next(out long key, out Entry entry)
    {
        _search.Turn = -1;
        if (_place >= _leaf.Count && !StepToNextLeaf())
        {
            key = 0;
            entry = default;
            return false;
        }

        key = _leaf.Keys[_place];
        entry = Fetch(_place);
        _place++;
        return true;
    }

    public IndexShape Describe()
    {
        CowPage[][] levels = Levels();
        double fill = levels[0].Average(leaf => leaf.Bytes) / Usable(0);
        double childBytes = _keySize + _settings.ChildOverhead;
        List<double> pages = _pager.Miniature.LevelsAtFullSize(levels, fill, Usable(1) / childBytes);
        double children = pages.SkipLast(1).Sum();
        double needed = children * (childBytes + _settings.CachedChildOverhead) * (1 + _settings.CacheOverhead);

        // A get of an overflow value spends its one read on that, so the leaves have to be cached too.
        if (_overflow.Count > 0)
        {
            needed += _pager.Miniature.AtFullSize(levels[0].Sum(leaf => (double)_pager.Footprint(leaf)));
        }

        return new IndexShape(needed, TreeLevels.Structure(pages, fill), TreeLevels.Shapes(pages, PageSize));
    }

    public IReadOnlyList<PictureRow> Draw() => TreeLevels.Draw(Levels());

    /// <summary>The cache that the whole tree would take.</summary>
    public double Footprint() => AllPages().Sum(page => (double)_pager.Footprint(page));

    /// <summary>
    /// Writes every page that the load left, after filling them anew in key order if they are to be packed.
    /// </summary>
    public void WriteLoad(bool pack)
    {
        if (pack)
        {
            Pack();
        }

        foreach (CowPage page in AllPages())
        {
            _pager.Write(page, Cause.Checkpoint);
        }
    }

    public void CheckInvariants()
    {
        CheckPage(_root, 0, long.MaxValue);
        CowPage[][] levels = Levels();
        Invariant.Require(
            levels.Sum(level => level.Length) == _pages.Count - _spare.Count,
            "every page in use is in the tree"
        );
        IEnumerable<Entry> rows = levels[0].SelectMany(leaf => leaf.Entries.Take(leaf.Count));
        int largeValues = rows.Count(entry => entry.Length > _largestInline);
        Invariant.Require(largeValues == _overflow.Count, "each large value has a block");
        long dirtyBytes = _pager.Dirty[0].Sum(leaf => (long)leaf.Charge + leaf.UpdateBytes);
        Invariant.Require(dirtyBytes == _pager.DirtyLeafBytes, "dirty leaves add up");
        CheckBlocks();
    }

    private void CheckBlocks()
    {
        FileBlock[] blocks = [.. _pager.Trees.SelectMany(tree => tree.Blocks()).OrderBy(block => block.Offset)];
        Invariant.Require(
            blocks.Zip(blocks.Skip(1)).All(pair => pair.First.Offset + pair.First.Bytes <= pair.Second.Offset),
            "blocks do not overlap"
        );

        // The one unit that is left over names the roots.
        Invariant.Require(
            blocks.Sum(block => (long)block.Bytes) + _settings.BlockUnit == _pager.Blocks.LiveBytes,
            "no block is leaked"
        );
    }

    private int PageSize(int level) => level == 0 ? _settings.PageSize : _settings.InnerPageSize ?? _settings.PageSize;

    private int Usable(int level) => PageSize(level) - _settings.PageOverhead;

    private int Inline(Entry entry) => entry.Length > _largestInline ? AddressSize : entry.Length;

    private CowPage Child(CowPage page, int place) => _pages[(int)page.Entries[place].Tag];

    private static Entry Pointing(CowPage child) => new(0, (uint)child.Number, EntryKind.Reference);

    private static int PlaceOf(CowPage page) =>
        page.Parent!.Entries.AsSpan(0, page.Parent.Count).IndexOf(Pointing(page));

    // An operation that reads a row and then writes it keeps its cursor, and so searches once.
    private bool Find(long key)
    {
        if (_search != (_steps.Turn, key))
        {
            _search = (_steps.Turn, key);
            Descend(key);
        }

        return _leaf.HasAt(_place, key);
    }

    private void Descend(long key)
    {
        double cpuBefore = _steps.Tally[Counter.CpuNanoseconds];
        _leaf = _root;
        while (_leaf.Level > 0)
        {
            _pager.Read(_leaf);
            _steps.Search(_leaf.Count);
            _leaf = Child(_leaf, _leaf.LowerBound(key + 1) - 1);
        }

        _pager.Read(_leaf);
        _pager.KeepAncestors(_leaf);
        _steps.SearchAtFullSize(_leaf.Count);
        _place = _leaf.Count == 0 ? 0 : _leaf.LowerBound(key, _leaf.Keys[0], _leaf.Last);
        _pager.Evictor.Elapse(_steps.Tally[Counter.CpuNanoseconds] - cpuBefore);
    }

    private bool StepToNextLeaf()
    {
        for (CowPage page = _leaf; page.Parent is { } parent; page = parent)
        {
            int next = PlaceOf(page) + 1;
            if (next < parent.Count)
            {
                EnterFirstLeaf(Child(parent, next));
                return true;
            }
        }

        return false;
    }

    private void EnterFirstLeaf(CowPage top)
    {
        _leaf = top;
        _pager.Read(_leaf);
        while (_leaf.Level > 0)
        {
            _leaf = Child(_leaf, 0);
            _pager.Read(_leaf);
        }

        _pager.KeepAncestors(_leaf);
        _place = 0;
    }

    private Entry Fetch(int place)
    {
        Entry entry = _leaf.Entries[place];
        if (entry.Length > _largestInline)
        {
            _pager.ReadBlock(_overflow[_leaf.Keys[place]]);
            _steps.Decompress(_settings.Compression, entry.Length);
        }

        return entry;
    }

    private void DropValue(long key)
    {
        _leaf.ValueBytes -= Inline(_leaf.Entries[_place]);
        if (_leaf.Entries[_place].Length > _largestInline && _overflow.Remove(key, out FileBlock block))
        {
            _pager.Blocks.Drop(block);
        }
    }

    // Splits upwards from a page that was changed at this place, until everything fits.
    private void Grow(CowPage page, int place)
    {
        while (page.Bytes > Usable(page.Level))
        {
            if (page.Parent is null)
            {
                _root = NewPage(page.Level + 1, parent: null);
                page.Parent = _root;
                _root.Insert(0, 0, Pointing(page));
            }

            CowPage parent = page.Parent;
            CowPage right = NewPage(page.Level, parent);
            bool isAppend = place == page.Count - 1 && IsRightmost(page);
            double target = isAppend ? AppendBytes(page.Level) : page.Bytes / 2;
            int splitPlace = page.SplitPlace(target, Usable(page.Level), page.EntryBytes, Inline);
            page.MoveTail(splitPlace, right);
            place = PlaceOf(page) + 1;
            parent.Insert(place, right.Keys[0], Pointing(right));
            Adopt(right);
            page.ValueBytes -= right.ValueBytes;
            _pager.Modify(page);
            _pager.Modify(right);
            page = parent;
            _search.Turn = -1;
        }

        _pager.Modify(page);
    }

    private void Adopt(CowPage page)
    {
        for (int place = 0; place < page.Count; place++)
        {
            page.ValueBytes += Inline(page.Entries[place]);
            if (page.Level > 0)
            {
                Child(page, place).Parent = page;
                page.Keys[0] = 0;
            }
        }
    }

    private static bool IsRightmost(CowPage page) =>
        page.Parent is null || (PlaceOf(page) == page.Parent.Count - 1 && IsRightmost(page.Parent));

    // Whole allocation units waste no padding, unless rounding would leave no room at all.
    private double AppendBytes(int level)
    {
        double wanted = _settings.AppendFill * PageSize(level);
        double rounded = Math.Round(wanted / _settings.BlockUnit) * _settings.BlockUnit;
        double bytes = rounded > 0 && rounded < PageSize(level) ? rounded : wanted;
        return bytes - _settings.PageOverhead;
    }

    private void Pack()
    {
        CowPage[][] levels = Levels();
        var rows = new SortedKeys(levels[0].Sum(leaf => leaf.Count));
        foreach (CowPage leaf in levels[0])
        {
            rows.Append(leaf, 0, leaf.Count);
        }

        foreach (CowPage page in levels.SelectMany(level => level))
        {
            Free(page);
        }

        _root = NewPage(level: 0, parent: null);
        for (int row = 0; row < rows.Count; row++)
        {
            Find(rows.Keys[row]);
            _leaf.Append(rows, row, 1);
            _leaf.ValueBytes += Inline(rows.Entries[row]);
            Grow(_leaf, _place);
        }
    }

    private CowPage NewPage(int level, CowPage? parent)
    {
        if (!_spare.TryPop(out CowPage? page))
        {
            page = new CowPage(_pages.Count, _firstId + _pages.Count, _leafCapacity);
            _pages.Add(page);
        }

        page.Level = level;
        page.Parent = parent;
        page.Count = 0;
        page.ValueBytes = 0;
        page.Block = default;
        page.EntryBytes = _keySize + (level == 0 ? _settings.RowOverhead : _settings.ChildOverhead);
        return page;
    }

    private void Free(CowPage page)
    {
        _pager.Forget(page);
        _pager.Blocks.Drop(page.Block);
        _spare.Push(page);
        _search.Turn = -1;
    }

    /// <summary>Each level's pages from left to right, leaves first.</summary>
    private CowPage[][] Levels()
    {
        var levels = new Stack<CowPage[]>();
        levels.Push([_root]);
        while (levels.Peek()[0].Level > 0)
        {
            levels.Push([.. levels.Peek().SelectMany(Children)]);
        }

        return [.. levels];
    }

    private IEnumerable<CowPage> Children(CowPage page) =>
        Enumerable.Range(0, page.Count).Select(place => Child(page, place));

    private IEnumerable<CowPage> AllPages() => Levels().SelectMany(level => level);

    private IEnumerable<FileBlock> Blocks()
    {
        IEnumerable<FileBlock> ofPages = AllPages().Select(page => page.Block);
        return ofPages.Concat(_overflow.Values).Where(block => block.Exists);
    }

    private void CheckPage(CowPage page, long low, long high)
    {
        // An inner page's first key is not a separator.
        int firstKey = page.Level == 0 ? 0 : 1;
        long[] keys = [.. page.Keys.Take(page.Count).Skip(firstKey)];
        Invariant.Require(keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second), "keys ascend");
        Invariant.Require(keys.All(key => key >= low && key < high), "keys lie between their separators");
        Invariant.Require(
            page.Bytes <= Usable(page.Level) && page.ValueBytes == page.Entries.Take(page.Count).Sum(Inline),
            "pages count their bytes, and fit"
        );
        Invariant.Require(
            page == _root || (page.Count > 0 && (page.IsDirty || page.Block.Exists)),
            "a page has entries, and is dirty or written"
        );
        if (page.Level == 0)
        {
            return;
        }

        for (int place = 0; place < page.Count; place++)
        {
            CowPage child = Child(page, place);
            Invariant.Require(child.Parent == page && child.Level == page.Level - 1, "a child knows its parent");
            long childLow = place == 0 ? low : page.Keys[place];
            long childHigh = place + 1 < page.Count ? page.Keys[place + 1] : high;
            CheckPage(child, childLow, childHigh);
        }
    }
}
