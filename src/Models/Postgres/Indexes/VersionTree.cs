using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>
/// PostgreSQL's B-tree, which has an entry for each version of a row that a heap-only update did not make. Entries are
/// in the order of their keys, and then of their heap addresses. Pages never merge, and go only when they are empty.
/// </summary>
internal sealed class VersionTree
{
    // A page has two children at least, and there are fewer than 2^64 keys.
    private const int MostLevels = 64;

    // BTREE_NONLEAF_FILLFACTOR and BTREE_SINGLEVAL_FILLFACTOR.
    private const double InnerFill = 0.7;
    private const double SingleValueFill = 0.96;

    private readonly Instance _instance;
    private readonly Relation _relation;
    private readonly LeafCleaner _cleaner;

    // The last descent, by level: the page, and the place in it.
    private readonly Node[] _path = new Node[MostLevels];
    private readonly int[] _places = new int[MostLevels];
    private double _appendFill;

    public VersionTree(Instance instance, IndexSpec spec, VersionHeap heap)
    {
        _instance = instance;
        _appendFill = instance.Layout.AppendFill;
        double? overhead = spec.IsSecondary ? instance.Layout.SecondaryRowOverhead : null;
        int keySize = new Column(spec.KeySize - spec.PrimaryKeySize).StoredBytes;
        Items = new ItemLayout(instance, keySize, overhead ?? instance.Layout.RowOverhead);
        RequireRoomFor(covered: 0);
        Pages = new TreePages(instance, spec, Items);
        _relation = Pages.Relation;
        bool coversColumns = spec is { IsSecondary: true, ValueSize: > 0 };
        _cleaner = new LeafCleaner(instance, this, heap)
        {
            IsUnique = !spec.IsSecondary,
            Deduplicates = instance.Versions.Deduplicate && !coversColumns,
        };
        heap.Indexes.Add(this);
    }

    /// <summary>Raised with a leaf that a split has just filled.</summary>
    public event Action<int>? LeafAdded;

    public ItemLayout Items { get; }

    public TreePages Pages { get; }

    /// <summary>Reads the path to the first leaf that may hold a key, and returns it and the key's place.</summary>
    public (Node Leaf, int Place) Seek(long key)
    {
        Descend(new Bound(key, Tid.None));
        return (_path[0], _places[0]);
    }

    /// <summary>Adds an entry, and splits the leaf only if it cannot make room in another way.</summary>
    /// <param name="at">The key and the heap address.</param>
    /// <param name="covered">The bytes of other columns that the entry carries.</param>
    /// <param name="isUnchanged">Whether an earlier version of the row has the same key here.</param>
    /// <param name="followsSeek">Whether a <see cref="Seek"/> has just checked that the key is unique.</param>
    public void Insert(Bound at, int covered, bool isUnchanged, bool followsSeek)
    {
        RequireRoomFor(covered);
        if (!followsSeek || (_path[0].Next is { } next && Pages.BoundOf(next).Key <= at.Key))
        {
            Descend(at);
        }

        Node leaf = _path[0];
        int bytes = Items.LeafItem(covered);
        if (Pages.FreeBytes(leaf) < bytes)
        {
            _cleaner.MakeRoom(leaf, at, bytes, isUnchanged);
            _places[0] = leaf.LowerBound(at.Key);
        }

        int place = PlaceAmongEqualKeys(leaf, _places[0], at);
        InsertAt(leaf, place, at.Key, LeafEntry.Of(at.Address, covered));
    }

    /// <summary>
    /// Takes an empty leaf out of the tree, with any parents of which it is the only child. Its keys fall to its right
    /// neighbour, so the last of several children has to stay.
    /// </summary>
    public void RemoveIfPossible(Node leaf)
    {
        if (leaf.Next is null)
        {
            return;
        }

        Descend(Pages.BoundOf(leaf));
        int top = 1;
        while (_path[top].Count == 1)
        {
            top++;
        }

        Node parent = _path[top];
        int place = _places[top];
        if (place == parent.Count - 1)
        {
            return;
        }

        parent.Keys[place + 1] = parent.Keys[place];
        parent.RemoveAt(place);
        parent.ValueBytes -= Items.Pivot;
        _instance.Log.Write(RecordBytes.HalfDeadPage + RecordBytes.OtherPage + _relation.Change(parent.Page));
        for (int level = top - 1; level >= 0; level--)
        {
            Unlink(_path[level]);
        }
    }

    /// <summary>As CREATE INDEX does, puts the sorted entries into new pages that are in file order.</summary>
    public void Rebuild(double fill)
    {
        Node[][] levels = Pages.Levels();
        (long Key, Entry Entry)[] entries =
        [
            .. levels[0].SelectMany(leaf => leaf.Keys.Zip(leaf.Entries).Take(leaf.Count)),
        ];
        foreach (Node node in levels.SelectMany(level => level).OrderByDescending(node => node.Page))
        {
            Pages.Remove(node);
        }

        Pages.Root = Pages.Add(level: 0, new Bound(0, Tid.None));
        _appendFill = fill;
        foreach ((long key, Entry entry) in entries)
        {
            Insert(new Bound(key, entry.Address()), entry.Covered(), isUnchanged: false, followsSeek: false);
        }

        _appendFill = _instance.Layout.AppendFill;
    }

    private static int PlaceAmongEqualKeys(Node leaf, int first, Bound at)
    {
        int place = first;
        while (leaf.HasAt(place, at.Key) && leaf.Entries[place].Address().Order < at.Address.Order)
        {
            place++;
        }

        return place;
    }

    // A split has to leave room on each side for an item and a high key.
    private void RequireRoomFor(int covered)
    {
        int bytes = Math.Max(Items.LeafItem(covered), Items.Pivot + Items.PivotAddress);
        if (3 * bytes > Items.Usable || covered > LeafEntry.MostCovered)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A page of {Size.Text(_instance.Layout.PageSize)} cannot hold three index entries of {bytes} B. "
                    + "Raise pageSize."
            );
        }
    }

    private void Descend(Bound to)
    {
        Node node = Pages.Root;
        for (int level = node.Level; level > 0; level--)
        {
            _relation.File.Read(node.Page);
            _instance.Steps.Search(node.Count);
            int place = Math.Max(0, node.LowerBound(to.Key + 1) - 1);
            while (place > 0 && node.Keys[place] == to.Key && StartsAfter(node.ChildAt(place), to.Address))
            {
                place--;
            }

            _path[level] = node;
            _places[level] = place;
            node = Pages[node.ChildAt(place)];
        }

        _relation.File.Read(node.Page);
        _instance.Steps.SearchAtFullSize(node.Count);
        _path[0] = node;
        _places[0] = node.Count == 0 ? 0 : node.LowerBound(to.Key, node.Keys[0], node.Last);
    }

    private bool StartsAfter(int page, Tid address) => Pages.BoundOf(Pages[page]).Address.Order > address.Order;

    private void InsertAt(Node node, int place, long key, Entry entry)
    {
        int bytes = node.Level == 0 ? Items.LeafItem(entry.Covered()) : Items.Pivot;
        Items.Insert(node, place, key, entry);
        if (Pages.FreeBytes(node) < 0)
        {
            Split(node, place, bytes);
            return;
        }

        // A downlink's record also tells the child that its split is complete.
        int child = node.Level == 0 ? 0 : RecordBytes.OtherPage;
        int item = _relation.Change(node.Page, bytes - ItemLayout.LinePointer);
        _instance.Log.Write(RecordBytes.IndexInsert + child + item);
    }

    private void Split(Node left, int newPlace, int newBytes)
    {
        long key = left.Keys[newPlace];
        int place = SplitPoint.Choose(left, Items, Pages.HighKeyBytes(left), LeftFill(left));
        Node right = Pages.Add(left.Level, BoundAt(left, place));
        left.MoveTail(place, right);
        right.ValueBytes = Items.Measure(right);
        left.ValueBytes -= right.ValueBytes;
        right.Link(left.Next);
        left.Link(right);
        LogSplit(left, right, newPlace < place ? newBytes : 0);
        if (left == Pages.Root)
        {
            AddRoot(left, right);
        }
        else
        {
            int above = left.Level + 1;
            InsertAt(_path[above], _places[above] + 1, Pages.BoundOf(right).Key, TreePages.Downlink(right));
        }

        if (left.Level == 0)
        {
            LeafAdded?.Invoke(right.Page);
            _instance.Steps.Watcher?.Invoke(new Picture($"key {PictureRow.Name(key)} splits a leaf", Pages.Draw()));
        }
    }

    private double LeftFill(Node node)
    {
        const double Half = 0.5;
        if (node.Level > 0)
        {
            return node.Next is null ? InnerFill : Half;
        }

        // New entries for one key mostly have rising addresses, so they will go to the right.
        bool endsItsKey = node.Next is null || Pages.BoundOf(node.Next).Key != node.Last;
        if (node.Keys[0] == node.Last && endsItsKey)
        {
            return SingleValueFill;
        }

        double unevenness = _instance.Store.IsLoading ? _instance.Pool.Miniature.SplitUnevenness(node) : 0;
        return node.Next is null ? _appendFill : Half * (1 + unevenness);
    }

    private Bound BoundAt(Node node, int place)
    {
        if (node.Level > 0)
        {
            return Pages.BoundOf(Pages[node.ChildAt(place)]);
        }

        bool partsEqualKeys = node.Keys[place - 1] == node.Keys[place];
        return new Bound(node.Keys[place], partsEqualKeys ? node.Entries[place].Address() : Tid.None);
    }

    // The new page is logged as its items. The old page's former neighbour is read, to point back at the new one.
    private void LogSplit(Node left, Node right, int newBytesOnLeft)
    {
        int leftItems = Math.Max(0, newBytesOnLeft - ItemLayout.LinePointer) + Items.Pivot - ItemLayout.LinePointer;
        int rightItems = Items.Usable - Pages.FreeBytes(right);
        for (int place = 0; place < right.Count; place = ItemLayout.EndOfItem(right, place))
        {
            rightItems -= ItemLayout.LinePointer;
        }

        int bytes = _relation.Change(left.Page, leftItems);
        bytes += RecordBytes.OtherPage + _relation.Rebuild(right.Page, rightItems);
        _instance.Log.Write(RecordBytes.Split + bytes + ChangeLink(right.Next));
    }

    private int ChangeLink(Node? neighbour)
    {
        if (neighbour is null)
        {
            return 0;
        }

        _relation.File.Read(neighbour.Page);
        return RecordBytes.OtherPage + _relation.Change(neighbour.Page);
    }

    private void AddRoot(Node left, Node right)
    {
        Node root = Pages.Add(left.Level + 1, Pages.BoundOf(left));
        Items.Insert(root, 0, Pages.BoundOf(left).Key, TreePages.Downlink(left));
        Items.Insert(root, 1, Pages.BoundOf(right).Key, TreePages.Downlink(right));
        Pages.Root = root;
        _instance.Log.Write(RecordBytes.NewRoot + _relation.Rebuild(root.Page, root.ValueBytes));
    }

    private void Unlink(Node node)
    {
        Node right = node.Next!;
        Pages.BoundOf(right) = Pages.BoundOf(node);
        if (right.Level > 0)
        {
            right.Keys[0] = Pages.BoundOf(node).Key;
        }

        // A first page's neighbour keeps its link back, so a link counts only if it is returned.
        Node? left = node.Previous is { } previous && previous.Next == node ? previous : null;
        int bytes = _relation.Rebuild(node.Page, 0) + ChangeLink(left) + ChangeLink(right);
        _instance.Log.Write(RecordBytes.UnlinkPage + bytes);
        left?.Link(right);
        node.Reset(node.Level);
        Pages.Remove(node);
    }
}
