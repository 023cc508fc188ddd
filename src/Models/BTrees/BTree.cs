using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared;

namespace IndexSim.Models.BTrees;

/// <summary>
/// A B+tree (Bayer and McCreight, 1972) on real keys, with pages filled by bytes. A full page splits in half, or at the
/// right edge when keys ascend; an underfull one merges with a neighbour. Latches and prefix compression are left out.
/// </summary>
internal sealed class BTree : IExchangingIndex, ISelfChecking
{
    // A page has two children at least, and there are fewer than 2^64 keys.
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

    // By level, where the last insert went beside the page's one before.
    private readonly InsertOrder[] _insertOrders = new InsertOrder[MostLevels];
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
        double largestEntry = keySize + HeapIndex.PointerSize + Math.Max(_rowOverhead, _layout.ChildOverhead);
        if (_layout.UsableBytes < 4 * largestEntry)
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
        double rowBytes = keySize + _rowOverhead + Math.Min(valueSize, LargestValue);
        _leafCapacity = 1 + (int)(_layout.UsableBytes / rowBytes);
        _root = NewNode(level: 0);
        if (isSecondary && spec is not { IsLoadedWithRows: true } && _layout.SecondaryLoadFill is { } fill)
        {
            pool.Loaded += () => Rebuild(fill);
        }
    }

    private enum InsertOrder
    {
        Scattered,
        Ascending,
        Descending,
    }

    /// <summary>A leaf must hold two rows, or a split could leave it overfull.</summary>
    public int LargestValue { get; }

    public bool Get(long key, out Entry entry)
    {
        bool isNewSearch = _descent != (_steps.Turn, key);
        bool found = Find(key, out entry);
        if (found && isNewSearch && _layout.ReadsNeighbourLeaf)
        {
            ReadNeighbourIfAtEdge();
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
        _insertOrders[0] = InsertOrder.Scattered;
        if (found)
        {
            leaf.Entries[_places[0]] = entry;
        }
        else
        {
            Insert(0, key, entry);
        }

        bool splits = MustSplit(leaf);
        if (splits || !TryBufferChange(leaf))
        {
            ModifyLeaf(leaf);
        }

        if (splits)
        {
            SplitUpwards(key);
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
        MergeUpwards();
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

        if (_scanLeaf is null)
        {
            key = 0;
            entry = default;
            return false;
        }

        key = _scanLeaf.Keys[_scanPlace];
        entry = _scanLeaf.Entries[_scanPlace];
        _scanPlace++;
        return true;
    }

    public IndexShape Describe()
    {
        Node[][] levels = [.. Levels()];
        double fill = levels[0].Sum(Bytes) / levels[0].Length / _layout.UsableBytes;
        double fullFanout = _layout.UsableBytes / (_keySize + _layout.ChildOverhead);
        List<double> pages = _miniature.LevelsAtFullSize(levels, fill, fullFanout);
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
        BTreeInvariants.Check(levels, _nodes, Bytes, _layout.UsableBytes);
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

    private void ReadNeighbourIfAtEdge()
    {
        Node leaf = _path[0];
        if (_places[0] == 0)
        {
            ReadIfAny(leaf.Previous);
        }
        else if (_places[0] == leaf.Count - 1)
        {
            ReadIfAny(leaf.Next);
        }
    }

    // Inserts in order split a leaf of rows early, to leave room for the rows to grow.
    private bool MustSplit(Node leaf)
    {
        bool splitsEarly = _insertOrders[0] != InsertOrder.Scattered && !_isSecondary && leaf.Count > 2;
        double fill = splitsEarly ? _appendFill : 1;
        return Bytes(leaf) > fill * _layout.UsableBytes;
    }

    private bool TryBufferChange(Node leaf) =>
        _changeBuffer is not null && _changeBuffer.TryAdd(_file, leaf.Page, (int)RowBytes(leaf));

    private void ModifyLeaf(Node leaf)
    {
        // With a change buffer, the descent left the leaf unread.
        if (_changeBuffer is not null)
        {
            _file.Read(leaf.Page);
        }

        _file.Modify(leaf.Page);
    }

    private void SplitUpwards(long key)
    {
        int level = 0;
        do
        {
            Split(level);
            level++;
        } while (Bytes(_path[level]) > _layout.UsableBytes);

        if (_steps.Watcher is { } watcher)
        {
            string above = level > 1 ? " and the page above" : "";
            watcher(new Picture($"key {PictureRow.Name(key)} splits a leaf{above}", Draw()));
        }
    }

    private void MergeUpwards()
    {
        int level = 0;
        while (level < _root.Level && TryMerge(level))
        {
            level++;
        }

        while (_root.Level > 0 && _root.Count == 1)
        {
            _file.Free(_root.Page);
            _root = _nodes[_root.ChildAt(0)];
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
        _insertOrders[level] = _layout.SplitAtRuns ? OrderOfInsert(node, place) : InsertOrder.Scattered;
        node.Insert(place, key, entry);
        node.LastInsert = key;
    }

    private static InsertOrder OrderOfInsert(Node node, int place)
    {
        if (place > 0 && node.HasAt(place - 1, node.LastInsert))
        {
            return InsertOrder.Ascending;
        }

        return node.HasAt(place, node.LastInsert) ? InsertOrder.Descending : InsertOrder.Scattered;
    }

    // As CREATE INDEX does: the sorted entries go into new pages, which are in file order.
    private void Rebuild(double fill)
    {
        Node[][] levels = [.. Levels()];
        (long Key, Entry Entry)[] rows =
        [
            .. levels[0].SelectMany(leaf => leaf.Keys.Take(leaf.Count).Zip(leaf.Entries)),
        ];
        IEnumerable<int> pages = levels.SelectMany(level => level).Select(node => node.Page);
        foreach (int page in pages.OrderDescending())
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

        // The range of a page's keys lets its search start from a good guess.
        long low = node.Count == 0 ? 0 : node.Keys[0];
        long high = node.Count == 0 ? 0 : node.Last;
        int page = node.Page;
        for (int level = node.Level; level > 0; level--)
        {
            _file.Read(page);
            _path[level] = node;
            _steps.Search(node.Count);
            int place = node.LowerBound(key + 1, low, high) - 1;
            _places[level] = place;
            low = node.Keys[place];
            if (place + 1 < node.Count)
            {
                high = node.Keys[place + 1];
            }

            page = node.ChildAt(place);
            node = _nodes[page];
            if (node.Next is null && node.Count > 0)
            {
                high = node.Last;
            }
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
        double target = BytesToKeep(level);
        int place = left.SplitPlace(target, _layout.UsableBytes, RowBytes(left), static entry => entry.Length);
        Node right = NewNode(level);
        MoveTail(left, place, right);
        right.Link(left.Next);
        left.Link(right);
        right.LastInsert = left.LastInsert;
        _descent.Turn = -1;

        if (left == _root)
        {
            _root = NewNode(level + 1);
            _path[level + 1] = _root;
            _root.Insert(0, 0, Node.Pointing(left));
            _places[level + 1] = 0;
        }

        _places[level + 1]++;
        Insert(level + 1, right.Keys[0], Node.Pointing(right));
        _file.Modify(_path[level + 1].Page);
    }

    /// <summary>The bytes that the left page should have after a split.</summary>
    private double BytesToKeep(int level)
    {
        Node left = _path[level];
        bool isAppend = left.Next is null && _places[level] == left.Count - 1;
        if (isAppend)
        {
            double fill = level == 0 ? _appendFill : _layout.AppendFill;
            return fill * _layout.UsableBytes;
        }

        if (_insertOrders[level] != InsertOrder.Scattered)
        {
            return BytesToKeepInOrder(level);
        }

        double half = (Bytes(left) + RowBytes(left)) / 2;
        return half * (1 + Unevenness(left));
    }

    // InnoDB's rule: the page is cut one row past the new one, in the direction of the inserts.
    private double BytesToKeepInOrder(int level)
    {
        Node node = _path[level];
        int place = _places[level];
        int kept;
        if (_insertOrders[level] == InsertOrder.Ascending)
        {
            kept = place + 2 < node.Count ? place + 2 : place;
        }
        else
        {
            kept = place > 1 ? place - 1 : place + 1;
        }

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
        if (parent.Count == 1)
        {
            return true;
        }

        int place = _places[level + 1];
        if (place > 0 && TryJoin(parent, place - 1))
        {
            return true;
        }

        return place + 1 < parent.Count && TryJoin(parent, place);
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
        _nodes[page] ??= new Node(page, _leafCapacity);
        Node node = _nodes[page];
        node.Reset(level);
        return node;
    }

    /// <summary>Each level's pages from left to right, leaves first.</summary>
    private Stack<Node[]> Levels()
    {
        var levels = new Stack<Node[]>();
        Node? first = _root;
        while (first is not null)
        {
            List<Node> level = [];
            for (Node? node = first; node is not null; node = node.Next)
            {
                level.Add(node);
            }

            levels.Push([.. level]);
            first = first.Level == 0 ? null : _nodes[first.ChildAt(0)];
        }

        return levels;
    }
}
