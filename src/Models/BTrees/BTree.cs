using IndexSim.Core;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared;

namespace IndexSim.Models.BTrees;

/// <summary>
/// The textbook's B+tree. A full page splits in half, or at the right edge when keys ascend; an underfull one merges
/// with a neighbour. Latches and prefix compression are left out.
/// </summary>
internal sealed class BTree : PagedTree, IExchangingIndex
{
    // By level, where the last insert went beside the page's one before.
    private readonly InsertOrder[] _insertOrders;
    private double _appendFill;

    public BTree(BufferPool pool, TableLayout layout, int keySize, int valueSize, IndexSpec? spec = null)
        : base(pool, layout, keySize, valueSize, spec)
    {
        _insertOrders = new InsertOrder[Path.Length];
        _appendFill = layout.AppendFill;
        LargestValue = (int)((layout.UsableBytes / 2) - RowBytes(Root));
        if (spec is { IsSecondary: true, IsLoadedWithRows: false } && layout.SecondaryLoadFill is { } fill)
        {
            pool.Loaded += () => Rebuild(fill);
        }
    }

    /// <summary>A leaf must hold two rows, or a split could leave it overfull.</summary>
    public override int LargestValue { get; }

    public bool Exchange(long key, Entry entry, out Entry old)
    {
        RequireFit(entry);
        bool found = Find(key, out old, readLeaf: !BuffersChanges);
        Node leaf = Path[0];
        Store.Log.Record(KeySize + (entry.IsTombstone ? 0 : entry.Length));
        leaf.ValueBytes += entry.Length - old.Length;
        _insertOrders[0] = InsertOrder.Scattered;
        if (found)
        {
            leaf.Entries[Places[0]] = entry;
        }
        else
        {
            Insert(0, key, entry);
        }

        if (MustSplit(leaf))
        {
            Change(leaf);
            SplitUpwards(key);
        }
        else
        {
            ChangeOrBuffer(leaf);
        }

        return found;
    }

    public bool Remove(long key, out Entry old)
    {
        if (!Find(key, out old))
        {
            return false;
        }

        Node leaf = Path[0];
        File.Modify(leaf.Page);
        Store.Log.Record(KeySize);
        leaf.ValueBytes -= old.Length;
        leaf.RemoveAt(Places[0]);
        MergeUpwards(key);
        return true;
    }

    protected override bool IsUnderfull(Node node) =>
        node.Count == 0 || Bytes(node) < Layout.MergeThreshold * Layout.UsableBytes;

    protected override bool TryJoin(Node parent, int place)
    {
        Node left = Child(parent, place);
        Node right = Child(parent, place + 1);
        File.Read(left == Path[left.Level] ? right.Page : left.Page);
        if (Bytes(left) + Bytes(right) > Layout.UsableBytes)
        {
            return false;
        }

        Join(parent, place);
        return true;
    }

    // Inserts in order split a leaf of rows early, to leave room for the rows to grow.
    private bool MustSplit(Node leaf)
    {
        bool splitsEarly = _insertOrders[0] != InsertOrder.Scattered && !IsSecondary && leaf.Count > 2;
        double fill = splitsEarly ? _appendFill : 1;
        return Bytes(leaf) > fill * Layout.UsableBytes;
    }

    private void SplitUpwards(long key)
    {
        int level = 0;
        do
        {
            Split(level);
            level++;
        } while (Bytes(Path[level]) > Layout.UsableBytes);

        if (Steps.Watcher is { } watcher)
        {
            string above = level > 1 ? " and the page above" : "";
            watcher(new Picture($"key {PictureRow.Name(key)} splits a leaf{above}", Draw()));
        }
    }

    private void Insert(int level, long key, Entry entry)
    {
        Node node = Path[level];
        int place = Places[level];
        _insertOrders[level] = Layout.SplitAtRuns ? OrderOfInsert(node, place) : InsertOrder.Scattered;
        node.Insert(place, key, entry);
        node.LastInsert = key;
    }

    // As CREATE INDEX does: the sorted entries go into new pages, which are in file order.
    private void Rebuild(double fill)
    {
        _appendFill = fill;
        foreach ((long key, Entry entry) in TakeAllRows())
        {
            Exchange(key, entry, out _);
        }

        _appendFill = Layout.AppendFill;
    }

    private void Split(int level)
    {
        Node left = Path[level];
        double target = BytesToKeep(level);
        int place = left.SplitPlace(target, Layout.UsableBytes, RowBytes(left), static entry => entry.Length);
        Node right = SplitOff(left, place);
        right.LastInsert = left.LastInsert;
        if (left == Root)
        {
            RaiseRoot();
        }

        Places[level + 1]++;
        Insert(level + 1, right.Keys[0], Node.Pointing(right));
        File.Modify(Path[level + 1].Page);
    }

    /// <summary>The bytes that the left page should have after a split.</summary>
    private double BytesToKeep(int level)
    {
        Node left = Path[level];
        bool isAppend = left.Next is null && Places[level] == left.Count - 1;
        if (isAppend)
        {
            double fill = level == 0 ? _appendFill : Layout.AppendFill;
            return fill * Layout.UsableBytes;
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
        Node node = Path[level];
        int place = Places[level];
        int kept;
        if (_insertOrders[level] == InsertOrder.Ascending)
        {
            kept = place + 2 < node.Count ? place + 2 : place;
        }
        else
        {
            kept = place > 1 ? place - 1 : place + 1;
        }

        return Math.Min((kept + 0.5) * Bytes(node) / node.Count, Layout.UsableBytes);
    }
}
