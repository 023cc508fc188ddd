using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared;

namespace IndexSim.Models.BTrees;

/// <summary>
/// A B+tree (Bayer and McCreight, 1972) on real keys, with pages that are filled by bytes and updated in place. This
/// part searches, scans and links the pages. A subclass decides when and where they split and merge.
/// </summary>
internal abstract class PagedTree : ISelfChecking
{
    // A page has two children at least, and there are fewer than 2^64 keys.
    private const int MostLevels = 64;

    private readonly PageMiniature _miniature;
    private readonly int _leafCapacity;
    private readonly double _rowOverhead;
    private readonly ChangeBuffer? _changeBuffer;
    private readonly ReadAhead _readAhead;
    private readonly PathPrefetcher _prefetcher;
    private (long Turn, long Key) _descent = (-1, 0);
    private (long Turn, long Key) _query = (-1, 0);
    private Node[] _nodes = [];
    private Node? _scanLeaf;
    private int _scanPlace;

    protected PagedTree(BufferPool pool, TableLayout layout, int keySize, int valueSize, IndexSpec? spec)
    {
        Layout = layout;
        Store = pool.Store;
        Steps = pool.Store.Context.Steps;
        KeySize = keySize;
        IsSecondary = spec is { IsSecondary: true };
        _miniature = pool.Miniature;
        _rowOverhead = IsSecondary
            ? layout.SecondaryRowOverhead ?? layout.RowOverhead
            : layout.RowOverhead + layout.LengthOverhead(valueSize);
        double largestEntry = keySize + HeapIndex.PointerSize + Math.Max(_rowOverhead, layout.ChildOverhead);
        if (layout.UsableBytes < 4 * largestEntry)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(layout.PageSize)} cannot hold four keys of {keySize} B. Raise pageSize."
            );
        }

        File = pool.CreateFile(PageUse.Index, layout, spec);
        _readAhead = new ReadAhead(File, layout, Steps);
        _prefetcher = new PathPrefetcher(File);
        _changeBuffer = IsSecondary ? pool.ChangeBuffer : null;
        _leafCapacity = Math.Max(3, 1 + (int)(layout.UsableBytes / (keySize + _rowOverhead + valueSize)));
        Root = NewNode(level: 0);
    }

    protected enum InsertOrder
    {
        Scattered,
        Ascending,
        Descending,
    }

    public TableLayout Layout { get; }

    public PagedFile File { get; }

    public int KeySize { get; }

    public bool IsSecondary { get; }

    /// <summary>The longest value that a leaf takes.</summary>
    public abstract int LargestValue { get; }

    protected Store Store { get; }

    protected Steps Steps { get; }

    protected Node Root { get; private set; }

    /// <summary>The last descent's page on each level.</summary>
    protected Node[] Path { get; } = new Node[MostLevels];

    /// <summary>The last descent's place in each of those pages.</summary>
    protected int[] Places { get; } = new int[MostLevels];

    protected bool BuffersChanges => _changeBuffer is not null;

    public bool Get(long key, out Entry entry)
    {
        bool found = Find(key, out entry);
        if (Steps.Trail is { } trail)
        {
            ShowPath(trail, found);
        }

        if (Layout.ReadsNeighbourLeaf && _query != (Steps.Turn, key))
        {
            _query = (Steps.Turn, key);
            ReadNeighbourIfAtEdge(found);
        }

        return found;
    }

    public void Seek(long key)
    {
        _scanLeaf = Descend(key, readLeaf: true);
        _scanPlace = Places[0];
        _readAhead.Reset();
        if (Layout.ReadsNeighbourLeaf && _scanPlace == 0 && _scanLeaf.HasAt(0, key))
        {
            ReadIfAny(_scanLeaf.Previous);
        }
    }

    public bool Next(out long key, out Entry entry)
    {
        while (_scanLeaf is not null && _scanPlace == _scanLeaf.Count)
        {
            _readAhead.Leave(_scanLeaf);
            _scanLeaf = _scanLeaf.Next;
            _scanPlace = 0;
            _scanLeaf?.PrefetchScan();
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

    public bool Expect(Span<UpcomingCall> calls) => _prefetcher.Walk(calls, Root, _nodes);

    public IndexShape Describe()
    {
        Node[][] levels = [.. Levels()];
        double fill = levels[0].Sum(Bytes) / levels[0].Length / Layout.UsableBytes;
        double fullFanout = Layout.UsableBytes / (KeySize + Layout.ChildOverhead);
        List<double> pages = _miniature.LevelsAtFullSize(levels, fill, fullFanout);
        return new IndexShape(
            pages.Skip(1).Sum() * Layout.PageSize,
            TreeLevels.Structure(pages, fill),
            TreeLevels.Shapes(pages, _ => File.StoredSize)
        );
    }

    public IReadOnlyList<PictureRow> Draw() => TreeLevels.Draw(Levels());

    public void CheckInvariants()
    {
        Node[][] levels = [.. Levels()];
        Invariant.Require(levels.Sum(level => level.Length) == File.PagesInUse, "every page in use is in the tree");
        BTreeInvariants.Check(levels, _nodes, Bytes, Layout.UsableBytes);
    }

    /// <summary>What an entry of a page takes, apart from its value.</summary>
    public double RowBytes(Node node) => KeySize + (node.Level == 0 ? _rowOverhead : Layout.ChildOverhead);

    public double Bytes(Node node) => node.ValueBytes + (node.Count * RowBytes(node));

    /// <summary>Where an insert goes beside the page's one before.</summary>
    protected static InsertOrder OrderOfInsert(Node node, int place)
    {
        if (place > 0 && node.HasAt(place - 1, node.LastInsert))
        {
            return InsertOrder.Ascending;
        }

        return node.HasAt(place, node.LastInsert) ? InsertOrder.Descending : InsertOrder.Scattered;
    }

    protected abstract bool IsUnderfull(Node node);

    /// <summary>Joins the child at a place with the next one, if the two fit in one page.</summary>
    protected abstract bool TryJoin(Node parent, int place);

    protected Node Child(Node parent, int place) => _nodes[parent.ChildAt(place)];

    protected double Unevenness(Node node) => node.Level == 0 && Store.IsLoading ? _miniature.SplitUnevenness(node) : 0;

    protected void RequireFit(Entry entry)
    {
        if (entry.Length > LargestValue)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(Layout.PageSize)} cannot hold two index entries of "
                    + $"{KeySize + entry.Length} B. Raise pageSize."
            );
        }
    }

    protected bool Find(long key, out Entry entry, bool readLeaf = true)
    {
        Node leaf = Descend(key, readLeaf);
        bool found = leaf.HasAt(Places[0], key);
        entry = found ? leaf.Entries[Places[0]] : default;
        return found;
    }

    /// <summary>Sets the path above a level to that of a key. It costs nothing, as those pages are latched.</summary>
    protected void Locate(long key, int level)
    {
        _descent.Turn = -1;
        for (Node node = Root; node.Level > level; node = Child(node, Places[node.Level]))
        {
            Path[node.Level] = node;
            Places[node.Level] = node.LowerBound(key + 1) - 1;
        }
    }

    protected void ReadIfAny(Node? node)
    {
        if (node is not null)
        {
            File.Read(node.Page);
        }
    }

    /// <summary>Changes a page on the path, or has the change wait in the change buffer if it may.</summary>
    protected void ChangeOrBuffer(Node node)
    {
        if (node.Level > 0 || _changeBuffer?.TryAdd(File, node.Page, (int)RowBytes(node)) is not true)
        {
            Change(node);
        }
    }

    protected void Change(Node node)
    {
        // With a change buffer, the descent left the leaf unread.
        if (BuffersChanges)
        {
            File.Read(node.Page);
        }

        File.Modify(node.Page);
    }

    /// <summary>Moves a page's entries from a place on to a new page after it, of which no parent knows yet.</summary>
    protected Node SplitOff(Node left, int place)
    {
        Node right = NewNode(left.Level);
        MoveTail(left, place, right);
        right.Link(left.Next);
        left.Link(right);
        _descent.Turn = -1;
        return right;
    }

    /// <summary>Puts a new root above the old one, and on the path.</summary>
    protected Node RaiseRoot()
    {
        Node root = NewNode(Root.Level + 1);
        root.Insert(0, 0, Node.Pointing(Root));
        Path[root.Level] = root;
        Places[root.Level] = 0;
        Root = root;
        return root;
    }

    protected void Join(Node parent, int place)
    {
        Node left = Child(parent, place);
        Node right = Child(parent, place + 1);
        MoveTail(right, 0, left);
        left.Link(right.Next);
        parent.RemoveAt(place + 1);
        File.Free(right.Page);
        File.Modify(left.Page);
        File.Modify(parent.Page);
        _descent.Turn = -1;
    }

    /// <summary>Merges the underfull pages on the path of a key whose leaf has lost bytes.</summary>
    protected void MergeUpwards(long key)
    {
        int pages = File.PagesInUse;
        int level = 0;
        while (level < Root.Level && TryMerge(level))
        {
            level++;
        }

        while (Root.Level > 0 && Root.Count == 1)
        {
            File.Free(Root.Page);
            Root = Child(Root, 0);
        }

        if (File.PagesInUse < pages)
        {
            Steps.Watcher?.Invoke(new Picture($"deleting key {PictureRow.Name(key)} merges two pages", Draw()));
        }
    }

    /// <summary>Empties the tree, so that its pages are next given out in file order.</summary>
    protected (long Key, Entry Entry)[] TakeAllRows()
    {
        Node[][] levels = [.. Levels()];
        (long Key, Entry Entry)[] rows =
        [
            .. levels[0].SelectMany(leaf => leaf.Keys.Take(leaf.Count).Zip(leaf.Entries)),
        ];
        IEnumerable<int> pages = levels.SelectMany(level => level).Select(node => node.Page);
        foreach (int page in pages.OrderDescending())
        {
            File.Free(page);
        }

        Root = NewNode(level: 0);
        _descent.Turn = -1;
        return rows;
    }

    private void ShowPath(ICollection<Visit> trail, bool found)
    {
        Node[][] levels = [.. Levels()];
        for (int level = Root.Level; level >= 0; level--)
        {
            string inLeaf = found ? "the leaf has the key" : "the leaf lacks the key";
            string outcome = level > 0 ? "the page names the next one down" : inLeaf;
            trail.Add(new Visit(Root.Level - level, Array.IndexOf(levels[level], Path[level]), outcome));
        }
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

    // A search starts before its key, which for a leaf's first is in the leaf before. It steps past the end of the leaf
    // if the key is not there, and a query that does not write also steps past the row that it found.
    private void ReadNeighbourIfAtEdge(bool found)
    {
        Node leaf = Path[0];
        if (found && Places[0] == 0)
        {
            ReadIfAny(leaf.Previous);
        }

        if (Places[0] == (found && !Steps.IsWriting ? leaf.Count - 1 : leaf.Count))
        {
            ReadIfAny(leaf.Next);
        }
    }

    // An operation that reads a row and then writes it keeps its cursor, and so searches once.
    private Node Descend(long key, bool readLeaf)
    {
        if (_descent == (Steps.Turn, key))
        {
            return Path[0];
        }

        _descent = (Steps.Turn, key);
        if (!FollowHints(key))
        {
            Search(key);
        }

        for (int level = Root.Level; level > 0; level--)
        {
            File.Read(Path[level].Page);
            Steps.Search(Path[level].Count);
        }

        Node leaf = Path[0];
        if (readLeaf)
        {
            File.Read(leaf.Page);
        }

        Steps.SearchAtFullSize(leaf.Count);
        return leaf;
    }

    // Sets the path to the one that the prefetcher found, and returns whether that is still the key's.
    private bool FollowHints(long key)
    {
        ReadOnlySpan<int> hints = _prefetcher.Hints.Take(key);
        if (hints.Length != Root.Level + 1)
        {
            return false;
        }

        Node node = Root;
        for (int level = Root.Level; level > 0; level--)
        {
            if (!node.IsPlace(key + 1, hints[level]))
            {
                return false;
            }

            Path[level] = node;
            Places[level] = hints[level] - 1;
            node = Child(node, hints[level] - 1);
        }

        Path[0] = node;
        Places[0] = hints[0];
        return node.IsPlace(key, hints[0]);
    }

    private void Search(long key)
    {
        Node node = Root;

        // The range of a page's keys lets its search start from a good guess.
        long low = node.Count == 0 ? 0 : node.Keys[0];
        long high = node.Count == 0 ? 0 : node.Last;
        for (int level = node.Level; level > 0; level--)
        {
            int place = node.LowerBound(key + 1, low, high) - 1;
            Path[level] = node;
            Places[level] = place;
            low = node.Keys[place];
            if (place + 1 < node.Count)
            {
                high = node.Keys[place + 1];
            }

            File.PrefetchState(node.ChildAt(place));
            node = Child(node, place);
            Node.PrefetchHead(node);
            if (node.Next is null && node.Count > 0)
            {
                high = node.Last;
            }
        }

        node.PrefetchAround(key, low, high);
        File.PrefetchFrame(node.Page);
        Path[0] = node;
        Places[0] = node.LowerBound(key, low, high);
    }

    private bool TryMerge(int level)
    {
        Node parent = Path[level + 1];
        if (!IsUnderfull(Path[level]))
        {
            return false;
        }

        // An only child has no neighbour to join, until its parent has joined one.
        if (parent.Count == 1)
        {
            return true;
        }

        int place = Places[level + 1];
        if (place > 0 && TryJoin(parent, place - 1))
        {
            return true;
        }

        return place + 1 < parent.Count && TryJoin(parent, place);
    }

    private Node NewNode(int level)
    {
        int page = File.Allocate();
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
        Node? first = Root;
        while (first is not null)
        {
            List<Node> level = [];
            for (Node? node = first; node is not null; node = node.Next)
            {
                level.Add(node);
            }

            levels.Push([.. level]);
            first = first.Level == 0 ? null : Child(first, 0);
        }

        return levels;
    }
}
