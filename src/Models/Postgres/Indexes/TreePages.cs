using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;
using IndexSim.Models.Postgres.Logging;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>The least key and address that a page may hold. It has an address only if it parts equal keys.</summary>
internal readonly record struct Bound(long Key, Tid Address);

/// <summary>The pages of one index, by number and by level.</summary>
internal sealed class TreePages : IPageContents
{
    private readonly Instance _instance;
    private readonly ItemLayout _items;
    private readonly IndexSpec _spec;
    private readonly int _capacity;
    private Node[] _nodes = [];
    private Bound[] _bounds = [];
    private bool[] _isInTree = [];

    public TreePages(Instance instance, IndexSpec spec, ItemLayout items)
    {
        _instance = instance;
        _items = items;
        _spec = spec;
        _capacity = 1 + (items.Usable / items.LeafItem(covered: 0));
        Relation = new Relation(instance, PageUse.Index, spec, this);
        Root = Add(level: 0, new Bound(0, Tid.None));
    }

    public Relation Relation { get; }

    public Node Root { get; set; }

    public Node this[int page] => _nodes[page];

    public ref Bound BoundOf(Node node) => ref _bounds[node.Page];

    public bool IsInTree(int page) => _isInTree[page];

    /// <summary>Every page but the last of its level holds a copy of its right neighbour's bound.</summary>
    public int HighKeyBytes(Node node) =>
        node.Next is { } next ? _items.Pivot + (BoundOf(next).Address == Tid.None ? 0 : _items.PivotAddress) : 0;

    public int FreeBytes(Node node) => _items.Usable - node.ValueBytes - HighKeyBytes(node);

    public Node Add(int level, Bound bound)
    {
        int page = Relation.Allocate();
        Arrays.Reserve(ref _nodes, page + 1);
        Arrays.Reserve(ref _bounds, page + 1);
        Arrays.Reserve(ref _isInTree, page + 1);
        _nodes[page] ??= new Node(page, _capacity);
        _nodes[page].Reset(level);
        _bounds[page] = bound;
        _isInTree[page] = true;
        return _nodes[page];
    }

    /// <summary>Gives up a page that nothing points at any more.</summary>
    public void Remove(Node node)
    {
        _isInTree[node.Page] = false;
        if (Relation.File.IsCached(node.Page))
        {
            Relation.File.WriteBack(node.Page, Cause.Eviction);
        }

        Relation.File.Free(node.Page);
    }

    /// <summary>Each level's pages from left to right, leaves first.</summary>
    public Node[][] Levels()
    {
        var levels = new Node[Root.Level + 1][];
        Node first = Root;
        for (int level = Root.Level; level >= 0; level--)
        {
            List<Node> pages = [];
            for (Node? node = first; node is not null; node = node.Next)
            {
                pages.Add(node);
            }

            levels[level] = [.. pages];
            first = level > 0 ? _nodes[first.ChildAt(0)] : first;
        }

        return levels;
    }

    public int UsedBytes(int page) => _instance.Layout.PageSize - Math.Max(0, FreeBytes(_nodes[page]));

    public double CompressedBytes(int page, Compressor codec)
    {
        Node node = _nodes[page];
        int items = 0;
        int keys = 0;
        int covered = 0;
        for (int place = 0; place < node.Count; place = ItemLayout.EndOfItem(node, place))
        {
            items++;
            keys += place == 0 || node.Keys[place] != node.Keys[place - 1] ? 1 : 0;
            covered += node.Entries[place].Covered();
        }

        double fields = _spec.IsSecondary ? codec.OfSortedFields(keys, _spec.KeySize - _spec.PrimaryKeySize) : 0;
        double postingLists = codec.OfRandom((node.Count - items) * Tid.Bytes);
        int header = _instance.Layout.PageSize - _items.Usable;
        return header
            + codec.OfEntries(items)
            + fields
            + postingLists
            + codec.OfValues(covered, covered > 0 ? items : 0);
    }

    public IndexShape Describe()
    {
        Node[][] levels = Levels();
        double fill = 1 - (levels[0].Average(FreeBytes) / _items.Usable);
        List<double> pages = _instance.Pool.Miniature.LevelsAtFullSize(levels, fill, _items.Usable / _items.Pivot);
        return new IndexShape(
            pages.Skip(1).Sum() * _instance.Layout.PageSize,
            TreeLevels.Structure(pages, fill),
            TreeLevels.Shapes(pages, _ => Relation.File.StoredSize)
        );
    }

    public IReadOnlyList<PictureRow> Draw() => TreeLevels.Draw(Levels());

    public void CheckInvariants()
    {
        Node[][] levels = Levels();
        Node[] all = [.. levels.SelectMany(level => level)];
        Invariant.Require(all.Length == Relation.File.PagesInUse, "every page in use is in the tree");
        Invariant.Require(all.All(node => node.ValueBytes == _items.Measure(node)), "pages count their bytes");
        Invariant.Require(all.All(node => FreeBytes(node) >= 0), "no page is overfull");
        (long, long)[] order = [.. levels[0].SelectMany(BoundAndEntries)];
        Invariant.Require(order.SequenceEqual(order.Order()), "entries ascend, and lie within their leaf's bounds");
        foreach ((Node[] children, Node[] parents) in levels.Zip(levels.Skip(1)))
        {
            var downlinks = parents.SelectMany(node => node.Keys.Zip(node.Entries).Take(node.Count));
            Invariant.Require(
                downlinks.SequenceEqual(children.Select(child => (BoundOf(child).Key, Downlink(child)))),
                "a level's pages and bounds are those that its parents name"
            );
        }
    }

    public static Entry Downlink(Node child) => new(0, (uint)child.Page);

    private IEnumerable<(long Key, long Address)> BoundAndEntries(Node leaf) =>
        Enumerable
            .Range(0, leaf.Count)
            .Select(place => (leaf.Keys[place], leaf.Entries[place].Address().Order))
            .Prepend((BoundOf(leaf).Key, BoundOf(leaf).Address.Order));
}
