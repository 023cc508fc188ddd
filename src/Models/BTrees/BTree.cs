using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A B+tree (Bayer and McCreight, 1972) on real keys, with pages filled by bytes. A full page splits in half, or at the
/// right edge when keys ascend; an underfull one merges with a neighbour. Latches and prefix compression are left out.
/// </summary>
internal sealed class BTree : IExchangingIndex, ISelfChecking
{
    private const int MostLevels = 64;

    private readonly TableLayout _layout;
    private readonly PageMiniature _miniature;
    private readonly Store _store;
    private readonly Steps _steps;
    private readonly PagedFile _file;
    private readonly int _keySize;
    private readonly int _leafCapacity;
    private readonly double _rowOverhead;
    private readonly bool _isSecondary;
    private readonly ChangeBuffer? _changeBuffer;
    private readonly ReadAhead _readAhead;

    // The last descent, by level: the page, and the place in it.
    private readonly Node[] _path = new Node[MostLevels];
    private readonly int[] _places = new int[MostLevels];

    // By level, whether the last insert went just after the page's one before (1), just before it (-1), or elsewhere
    // (0).
    private readonly int[] _runs = new int[MostLevels];
    private (long Turn, long Key) _descent = (-1, 0);
    private double _appendFill;
    private Node[] _nodes = [];
    private Node _root;
    private Node? _scanLeaf;
    private int _scanPlace;

    public BTree(BufferPool pool, TableLayout layout, int keySize, int valueSize, IndexSpec? spec = null)
    {
        bool isSecondary = spec is { IsSecondary: true };
        _layout = layout;
        _miniature = pool.Miniature;
        _store = pool.Store;
        _steps = pool.Store.Context.Steps;
        _keySize = keySize;
        _rowOverhead = isSecondary
            ? _layout.SecondaryRowOverhead ?? _layout.RowOverhead
            : _layout.RowOverhead + _layout.LengthOverhead(valueSize);
        if (_layout.UsableBytes < 4 * (keySize + HeapIndex.PointerSize + Math.Max(_rowOverhead, _layout.ChildOverhead)))
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(_layout.PageSize)} cannot hold four keys of {keySize} B. Raise pageSize."
            );
        }

        _file = pool.CreateFile(PageUse.Index, layout, spec);
        _readAhead = new ReadAhead(_file, _layout, _steps);
        _isSecondary = isSecondary;
        _changeBuffer = isSecondary ? pool.ChangeBuffer : null;
        _appendFill = _layout.AppendFill;
        LargestValue = (int)((_layout.UsableBytes / 2) - _keySize - _rowOverhead);
        _leafCapacity = 1 + (int)(_layout.UsableBytes / (keySize + _rowOverhead + Math.Min(valueSize, LargestValue)));
        _root = NewNode(level: 0);
        if (isSecondary && spec is not { IsLoadedWithRows: true } && _layout.SecondaryLoadFill is { } fill)
        {
            pool.Loaded += () => Rebuild(fill);
        }
    }

    /// <summary>A leaf must hold two rows, or a split could leave it overfull.</summary>
    public int LargestValue { get; }

    public bool Get(long key, out Entry entry)
    {
        bool isNewSearch = _descent != (_steps.Turn, key);
        bool found = Find(key, out entry);
        if (found && isNewSearch && _layout.ReadsNeighbourLeaf)
        {
            ReadIfAny(
                _places[0] == 0 ? _path[0].Previous
                : _places[0] == _path[0].Count - 1 ? _path[0].Next
                : null
            );
        }

        return found;
    }

    public bool Exchange(long key, Entry entry, out Entry old)
    {
        if (entry.Length > LargestValue)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(_layout.PageSize)} cannot hold two index entries of "
                    + $"{_keySize + entry.Length} B. Raise pageSize."
            );
        }

        bool found = Find(key, out old, readLeaf: _changeBuffer is null);
        Node leaf = _path[0];
        _store.Log.Record(_keySize + (entry.IsTombstone ? 0 : entry.Length));
        leaf.ValueBytes += entry.Length - old.Length;
        _runs[0] = 0;
        if (found)
        {
            leaf.Entries[_places[0]] = entry;
        }
        else
        {
            Insert(0, key, entry);
        }

        // A run splits a leaf of rows early, to leave room for them to grow.
        bool splits =
            Bytes(leaf) > (_runs[0] != 0 && !_isSecondary && leaf.Count > 2 ? _appendFill : 1) * _layout.UsableBytes;
        if (splits || _changeBuffer is null || !_changeBuffer.TryAdd(_file, leaf.Page, (int)RowBytes(leaf)))
        {
            if (_changeBuffer is not null)
            {
                _file.Read(leaf.Page);
            }

            _file.Modify(leaf.Page);
        }

        int level = 0;
        for (; splits; splits = Bytes(_path[++level]) > _layout.UsableBytes)
        {
            Split(level);
        }

        if (level > 0)
        {
            _steps.Watcher?.Invoke(
                new Picture(
                    $"key {PictureRow.Name(key)} splits a leaf{(level > 1 ? " and the page above" : "")}",
                    Draw()
                )
            );
        }

        return found;
    }

    public bool Remove(long key, out Entry old)
    {
        if (!Find(key, out old))
        {
            return false;
        }

        Node leaf = _path[0];
        _file.Modify(leaf.Page);
        _store.Log.Record(_keySize);
        leaf.ValueBytes -= old.Length;
        leaf.RemoveAt(_places[0]);
        int pages = _file.PagesInUse;
        for (int level = 0; level < _root.Level && TryMerge(level); )
        {
            level++;
        }

        while (_root.Level > 0 && _root.Count == 1)
        {
            _file.Free(_root.Page);
            _root = _nodes[_root.ChildAt(0)];
        }

        if (_file.PagesInUse < pages)
        {
            _steps.Watcher?.Invoke(new Picture($"deleting key {PictureRow.Name(key)} merges two pages", Draw()));
        }

        return true;
    }

    public void Seek(long key)
    {
        _scanLeaf = Descend(key, readLeaf: true);
        _scanPlace = _places[0];
        _readAhead.Reset();
    }

    public bool Next(out long key, out Entry entry)
    {
        while (_scanLeaf is not null && _scanPlace == _scanLeaf.Count)
        {
            _readAhead.Leave(_scanLeaf);
            _scanLeaf = _scanLeaf.Next;
            _scanPlace = 0;
            ReadIfAny(_scanLeaf);
        }

        (key, entry) = _scanLeaf is null ? default : (_scanLeaf.Keys[_scanPlace], _scanLeaf.Entries[_scanPlace++]);
        return _scanLeaf is not null;
    }

    public IndexShape Describe()
    {
        Node[][] levels = [.. Levels()];
        double fill = levels[0].Sum(Bytes) / levels[0].Length / _layout.UsableBytes;
        List<double> pages = _miniature.LevelsAtFullSize(
            levels,
            fill,
            _layout.UsableBytes / (_keySize + _layout.ChildOverhead)
        );
        return new IndexShape(
            pages.Skip(1).Sum() * _layout.PageSize,
            TreeLevels.Structure(pages, fill),
            TreeLevels.Shapes(pages, _ => _file.StoredSize)
        );
    }

    public IReadOnlyList<PictureRow> Draw() => TreeLevels.Draw(Levels());

    public void CheckInvariants()
    {
        Node[][] levels = [.. Levels()];
        Invariant.Require(levels.Sum(level => level.Length) == _file.PagesInUse, "every page in use is in the tree");
        foreach (Node[] level in levels)
        {
            long[] keys = [.. level.SelectMany(node => node.Keys.Take(node.Count))];
            Invariant.Require(
                keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second),
                "keys ascend along a level"
            );
            Invariant.Require(level.All(node => Bytes(node) <= _layout.UsableBytes), "no page is overfull");
            Invariant.Require(
                level.All(node => node.ValueBytes == node.Entries.Take(node.Count).Sum(entry => entry.Length)),
                "pages count their bytes"
            );
        }

        foreach ((Node[] below, Node[] above) in levels.Zip(levels.Skip(1)))
        {
            (long Low, Node Child)[] children =
            [
                .. above.SelectMany(node =>
                    Enumerable.Range(0, node.Count).Select(i => (node.Keys[i], _nodes[node.ChildAt(i)]))
                ),
            ];
            Invariant.Require(
                children.Select(child => child.Child).SequenceEqual(below),
                "a level's chain is its parents' children"
            );
            Invariant.Require(
                children.All(child => child.Child.Count == 0 || child.Child.Keys[0] >= child.Low),
                "a child starts at its separator"
            );
            Invariant.Require(
                children
                    .Zip(children.Skip(1))
                    .All(pair => pair.First.Child.Count == 0 || pair.First.Child.Last < pair.Second.Low),
                "a child ends before the next separator"
            );
        }
    }

    private double RowBytes(Node node) => _keySize + (node.Level == 0 ? _rowOverhead : _layout.ChildOverhead);

    private double Bytes(Node node) => node.ValueBytes + (node.Count * RowBytes(node));

    private void ReadIfAny(Node? node)
    {
        if (node is not null)
        {
            _file.Read(node.Page);
        }
    }

    private bool Find(long key, out Entry entry, bool readLeaf = true)
    {
        Node leaf = Descend(key, readLeaf);
        bool found = leaf.HasAt(_places[0], key);
        entry = found ? leaf.Entries[_places[0]] : default;
        return found;
    }

    private void Insert(int level, long key, Entry entry)
    {
        Node node = _path[level];
        int place = _places[level];
        _runs[level] =
            !_layout.SplitAtRuns ? 0
            : place > 0 && node.HasAt(place - 1, node.LastInsert) ? 1
            : node.HasAt(place, node.LastInsert) ? -1
            : 0;
        node.Insert(place, key, entry);
        node.LastInsert = key;
    }

    // As CREATE INDEX does: the sorted entries go into new pages, which are in file order.
    private void Rebuild(double fill)
    {
        Node[][] levels = [.. Levels()];
        (long Key, Entry Entry)[] rows =
        [
            .. levels[0].SelectMany(leaf => leaf.Keys.Take(leaf.Count).Zip(leaf.Entries)),
        ];
        foreach (int page in levels.SelectMany(level => level).Select(node => node.Page).OrderDescending())
        {
            _file.Free(page);
        }

        _root = NewNode(level: 0);
        _appendFill = fill;
        _descent.Turn = -1;
        foreach ((long key, Entry entry) in rows)
        {
            Exchange(key, entry, out _);
        }

        _appendFill = _layout.AppendFill;
    }

    // An operation that reads a row and then writes it keeps its cursor, and so searches once.
    private Node Descend(long key, bool readLeaf)
    {
        if (_descent == (_steps.Turn, key))
        {
            return _path[0];
        }

        _descent = (_steps.Turn, key);
        Node node = _root;
        (long low, long high) = node.Count == 0 ? default : (node.Keys[0], node.Last);
        int page = node.Page;
        for (int level = node.Level; level > 0; level--)
        {
            _file.Read(page);
            _path[level] = node;
            _steps.Search(node.Count);
            int place = _places[level] = node.LowerBound(key + 1, low, high) - 1;
            low = node.Keys[place];
            high = place + 1 < node.Count ? node.Keys[place + 1] : high;
            page = node.ChildAt(place);
            node = _nodes[page];
            high = node.Next is null && node.Count > 0 ? node.Last : high;
        }

        // The leaf and its place in the pool both miss the processor's cache. This order lets those misses overlap.
        node.Preload();
        if (readLeaf)
        {
            _file.Read(page);
        }

        _path[0] = node;
        _steps.SearchAtFullSize(node.Count);
        _places[0] = node.LowerBound(key, low, high);
        return node;
    }

    private double Unevenness(Node node) => node.Level == 0 && _store.IsLoading ? _miniature.SplitUnevenness(node) : 0;

    private void Split(int level)
    {
        Node left = _path[level];
        bool isAppend = left.Next is null && _places[level] == left.Count - 1;
        double fill = level == 0 ? _appendFill : _layout.AppendFill;
        double target =
            isAppend ? fill * _layout.UsableBytes
            : _runs[level] != 0 ? RunTarget(level)
            : (Bytes(left) + RowBytes(left)) / 2 * (1 + Unevenness(left));
        int place = left.SplitPlace(target, _layout.UsableBytes, RowBytes(left), static entry => entry.Length);
        Node right = NewNode(level);
        MoveTail(left, place, right);
        right.Link(left.Next);
        left.Link(right);
        right.LastInsert = left.LastInsert;
        _descent.Turn = -1;

        if (left == _root)
        {
            _path[level + 1] = _root = NewNode(level + 1);
            _root.Insert(0, 0, Node.Pointing(left));
            _places[level + 1] = 0;
        }

        _places[level + 1]++;
        Insert(level + 1, right.Keys[0], Node.Pointing(right));
        _file.Modify(_path[level + 1].Page);
    }

    // InnoDB's rule: the page is cut one row past the new one, in the direction of the run.
    private double RunTarget(int level)
    {
        Node node = _path[level];
        int place = _places[level];
        int kept =
            _runs[level] > 0 ? (place + 2 < node.Count ? place + 2 : place) : (place > 1 ? place - 1 : place + 1);
        return Math.Min((kept + 0.5) * Bytes(node) / node.Count, _layout.UsableBytes);
    }

    private bool TryMerge(int level)
    {
        Node node = _path[level];
        Node parent = _path[level + 1];
        if (node.Count > 0 && Bytes(node) >= _layout.MergeThreshold * _layout.UsableBytes)
        {
            return false;
        }

        // An only child has no neighbour to join, until its parent has joined one.
        int place = _places[level + 1];
        return parent.Count == 1
            || (place > 0 && TryJoin(parent, place - 1))
            || (place + 1 < parent.Count && TryJoin(parent, place));
    }

    private bool TryJoin(Node parent, int place)
    {
        Node left = _nodes[parent.ChildAt(place)];
        Node right = _nodes[parent.ChildAt(place + 1)];
        _file.Read(left == _path[left.Level] ? right.Page : left.Page);
        if (Bytes(left) + Bytes(right) > _layout.UsableBytes)
        {
            return false;
        }

        MoveTail(right, 0, left);
        left.Link(right.Next);
        parent.RemoveAt(place + 1);
        _file.Free(right.Page);
        _file.Modify(left.Page);
        _file.Modify(parent.Page);
        _descent.Turn = -1;
        return true;
    }

    private static void MoveTail(Node source, int place, Node target)
    {
        foreach (Entry entry in source.Entries.AsSpan(place..source.Count))
        {
            source.ValueBytes -= entry.Length;
            target.ValueBytes += entry.Length;
        }

        source.MoveTail(place, target);
    }

    private Node NewNode(int level)
    {
        int page = _file.Allocate();
        Arrays.Reserve(ref _nodes, page + 1);
        Node node = _nodes[page] ??= new Node(page, _leafCapacity);
        node.Reset(level);
        return node;
    }

    /// <summary>Each level's pages from left to right, leaves first.</summary>
    private Stack<Node[]> Levels()
    {
        var levels = new Stack<Node[]>();
        for (Node? first = _root; first is not null; first = first.Level == 0 ? null : _nodes[first.ChildAt(0)])
        {
            List<Node> level = [];
            for (Node? node = first; node is not null; node = node.Next)
            {
                level.Add(node);
            }

            levels.Push([.. level]);
        }

        return levels;
    }
}
