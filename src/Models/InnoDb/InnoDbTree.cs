using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// A B+tree that changes as InnoDB's does in MariaDB 10.11. A change is first tried within its leaf. If it may split or
/// merge the leaf, it latches both neighbours, and so reads them. A page splits before the new record goes in: at the
/// middle record, or beside the new one if inserts come in order. Pages with different parents are never merged.
/// </summary>
internal sealed class InnoDbTree : PagedTree
{
    // Assumed: a BIGINT.
    private const int FieldSize = 8;

    private readonly PageFormat _format;
    private readonly SpaceMap _map;
    private readonly int _valueSize;
    private readonly int _bytesUpdated;

    public InnoDbTree(BufferPool pool, TableLayout layout, IndexSpec spec, InnoDbSettings settings, SpaceMap map)
        : base(pool, layout, spec.KeySize, spec.ValueSize, spec)
    {
        _format =
            layout.HasFixedBlocks && spec.IsCompressible
                ? new CompressedFormat(this, pool, spec, settings)
                : new PlainFormat(this, Store.Log);
        _map = map;
        _valueSize = spec.ValueSize;
        _bytesUpdated = spec.BytesUpdated ?? int.MaxValue;
        LargestValue = (int)(_format.RecordLimit - RowBytes(Root));
        if (spec is { IsSecondary: true, IsLoadedWithRows: false } && layout.SecondaryLoadFill is { } fill)
        {
            pool.Loaded += () => Rebuild(fill);
        }
    }

    public override int LargestValue { get; }

    /// <summary>Finds a key as a write does, which goes straight to its leaf.</summary>
    public bool Peek(long key, out Entry entry) => Find(key, out entry);

    /// <summary>
    /// The bytes of the old value that an update changes. A row that keeps its version changes one field.
    /// </summary>
    public int Changed(Entry old, Entry entry)
    {
        int changed = old == entry ? FieldSize : _bytesUpdated;
        return old.Length == entry.Length ? Math.Min(changed, old.Length) : old.Length;
    }

    public void Put(long key, Entry entry)
    {
        RequireFit(entry);
        bool found = Find(key, out Entry old, readLeaf: !BuffersChanges);
        if (found)
        {
            Update(key, old, entry);
        }
        else
        {
            Insert(level: 0, key, entry);
        }
    }

    /// <summary>Marks an entry as deleted. It keeps its place and its length.</summary>
    public bool Mark(long key)
    {
        if (!Find(key, out Entry old, readLeaf: !BuffersChanges))
        {
            return false;
        }

        Path[0].Entries[Places[0]] = new Entry(old.Length, old.Tag, EntryKind.Tombstone);
        Store.Log.Record(IsSecondary ? Redo.SecondaryEntry : Redo.Overwrite);
        ChangeOrBuffer(Path[0]);
        return true;
    }

    public void Remove(long key)
    {
        if (!Find(key, out _))
        {
            return;
        }

        Node leaf = Path[0];
        File.Modify(leaf.Page);
        TakeOut(leaf, Places[0]);
        if (IsUnderfull(leaf))
        {
            ReadNeighbours(leaf);
            MergeUpwards(key);
        }
    }

    protected override bool IsUnderfull(Node node) =>
        node.Count == 0 || Bytes(node) < Layout.MergeThreshold * Layout.PageSize;

    protected override bool TryJoin(Node parent, int place)
    {
        Node left = Child(parent, place);
        Node right = Child(parent, place + 1);
        Node moved = Path[left.Level];
        File.Read((moved == left ? right : left).Page);
        if (!_format.TryJoin(left, right, moved))
        {
            return false;
        }

        ModifyIfAny(moved == left ? left.Previous : right.Next);
        _format.Remove(parent, parent.Entries[place + 1]);
        _map.Change();
        left.LastInsert = Node.NoKey;
        Join(parent, place);
        return true;
    }

    private static void PutIn(Node node, int place, long key, Entry entry)
    {
        node.Insert(place, key, entry);
        node.ValueBytes += entry.Length;
        node.LastInsert = key;
    }

    private void TakeOut(Node leaf, int place)
    {
        _format.Remove(leaf, leaf.Entries[place]);
        leaf.ValueBytes -= leaf.Entries[place].Length;
        leaf.RemoveAt(place);
        leaf.LastInsert = Node.NoKey;
    }

    private bool TryInsert(Node node, int place, long key, Entry entry)
    {
        if (!_format.TryAdd(node, entry))
        {
            return false;
        }

        PutIn(node, place, key, entry);
        return true;
    }

    // The key's page at that level is on the path. In an inner page, the key goes after the child that was followed.
    private void Insert(int level, long key, Entry entry)
    {
        Node node = Path[level];
        int place = level == 0 ? Places[0] : Places[level] + 1;
        bool continuesRun = Order(node, place) != InsertOrder.Scattered;
        if (!_format.SplitsEarly(node, entry, continuesRun) && TryInsert(node, place, key, entry))
        {
            ChangeOrBuffer(node);
            return;
        }

        ReadNeighbours(node);
        SplitAndInsert(node, key, entry);
    }

    // A value of another length makes a new record. So does one that is kept elsewhere, or that a block has no room
    // for.
    private void Update(long key, Entry old, Entry entry)
    {
        Node leaf = Path[0];
        int place = Places[0];
        bool isOffPage = old.Kind == EntryKind.Reference || entry.Kind == EntryKind.Reference;
        bool keepsLength = old.Length == entry.Length && !isOffPage;
        if (keepsLength && _format.TryOverwrite(leaf, entry, Changed(old, entry)))
        {
            leaf.Entries[place] = entry;
            ChangeOrBuffer(leaf);
            return;
        }

        bool staysInLeaf = !keepsLength && !isOffPage && _format.CanRewrite(leaf, old, entry);
        File.Modify(leaf.Page);
        TakeOut(leaf, place);
        bool fits = TryInsert(leaf, place, key, entry);
        if (!fits || !staysInLeaf || IsUnderfull(leaf))
        {
            ReadNeighbours(leaf);
        }

        if (fits)
        {
            MergeUpwards(key);
        }
        else
        {
            SplitAndInsert(leaf, key, entry);
        }
    }

    // Two that both have to be read are read together.
    private void ReadNeighbours(Node node)
    {
        if (node is { Previous: { } left, Next: { } right } && IsOnStorage(left) && IsOnStorage(right))
        {
            Steps.BeginGroup();
            File.Read(left.Page);
            File.Read(right.Page);
            Steps.EndGroup();
            return;
        }

        ReadIfAny(node.Previous);
        ReadIfAny(node.Next);
    }

    private bool IsOnStorage(Node node) => !Store.IsLoading && !File.IsCached(node.Page);

    private void ModifyIfAny(Node? node)
    {
        if (node is not null)
        {
            File.Modify(node.Page);
        }
    }

    private void SplitAndInsert(Node node, long key, Entry entry)
    {
        for (bool isFirstTry = true; !TryInsertIntoNext(node, key, entry); isFirstTry = false)
        {
            int place = node.LowerBound(key);
            Cut cut = isFirstTry ? ChooseCut(node, place) : new Cut(place, GoesLeft: place < node.Count);
            bool leadsRightPage = !cut.GoesLeft && cut.Place == place;
            Node right = Split(node, cut.Place, leadsRightPage ? key : node.Keys[cut.Place]);
            node = cut.GoesLeft ? node : right;
            if (TryInsert(node, node.LowerBound(key), key, entry))
            {
                break;
            }
        }

        if (node.Level == 0)
        {
            Steps.Watcher?.Invoke(new Picture($"key {PictureRow.Name(key)} splits a leaf", Draw()));
        }
    }

    // A key past the end of a full leaf becomes the first of the next leaf, if that has room.
    private bool TryInsertIntoNext(Node node, long key, Entry entry)
    {
        bool isPastEnd = node.Level == 0 && node.Count > 0 && key > node.Last;
        if (!isPastEnd || node.Next is not { } next || !TryInsert(next, 0, key, entry))
        {
            return false;
        }

        File.Modify(next.Page);
        Locate(key, level: 0);
        int level = 1;
        while (Places[level] + 1 == Path[level].Count)
        {
            level++;
        }

        // The separator is in the lowest page above both leaves, and is repeated down the left edge below it.
        for ((Node inner, int place) = (Path[level], Places[level] + 1); inner.Level > 0; place = 0)
        {
            inner.Keys[place] = key;
            File.Modify(inner.Page);
            inner = Child(inner, place);
        }

        return true;
    }

    private InsertOrder Order(Node node, int place)
    {
        bool isAppend = node.Next is null && place == node.Count;
        InsertOrder atEdge = isAppend ? InsertOrder.Ascending : InsertOrder.Scattered;
        return Layout.SplitAtRuns ? OrderOfInsert(node, place) : atEdge;
    }

    private Cut ChooseCut(Node node, int place)
    {
        switch (Order(node, place))
        {
            case InsertOrder.Ascending:
                return place + 1 < node.Count ? new Cut(place + 1, GoesLeft: true) : new Cut(place, GoesLeft: false);
            case InsertOrder.Descending:
                return place > 1 ? new Cut(place - 1, GoesLeft: false) : new Cut(place, GoesLeft: true);
            case InsertOrder.Scattered when node.Count > 1:
                int middle = Math.Clamp((int)(node.Count * (1 + Unevenness(node)) / 2), 1, node.Count - 1);
                return new Cut(middle, GoesLeft: place <= middle);
            default:
                return new Cut(place, GoesLeft: place == 0);
        }
    }

    /// <summary>Moves the records from a place on to a new page, and returns it.</summary>
    private Node Split(Node left, int place, long separator)
    {
        File.Modify(left.Page);
        ModifyIfAny(left.Next);
        Node right = SplitOff(left, place);
        Adopt(right);
        _format.Split(left, right);
        left.LastInsert = right.Count > 0 ? Node.NoKey : left.LastInsert;
        if (left == Root)
        {
            Adopt(RaiseRoot());
        }

        Locate(separator, left.Level);
        Insert(left.Level + 1, separator, Node.Pointing(right));
        return right;
    }

    private void Adopt(Node node)
    {
        _format.Create(node);
        _map.Change();
    }

    // As CREATE INDEX does: the sorted entries go into new pages, which are in file order.
    private void Rebuild(double fill)
    {
        (long Key, Entry Entry)[] rows = TakeAllRows();
        _format.Create(Root);
        int entriesPerLeaf = Math.Max(2, _format.EntriesPerBuiltLeaf(RowBytes(Root) + _valueSize, _valueSize, fill));
        Node leaf = Root;
        foreach ((long key, Entry entry) in rows)
        {
            if (leaf.Count == entriesPerLeaf || !TryInsert(leaf, leaf.Count, key, entry))
            {
                SplitAndInsert(leaf, key, entry);
                leaf = leaf.Next!;
            }
        }
    }

    /// <summary>Where a page is split, and on which side the new record then goes.</summary>
    private readonly record struct Cut(int Place, bool GoesLeft);
}
