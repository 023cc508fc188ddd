using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Heaps;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>
/// Walks an index, and asks the heap which entries lead to a live row. It marks an item that leads only to dead
/// versions, so that later scans skip it.
/// </summary>
internal sealed class IndexScan(VersionTree tree, VersionHeap heap)
{
    private const int NoPage = -1;

    private readonly Relation _relation = tree.Pages.Relation;
    private Node? _leaf;
    private int _place;
    private long _lastKey;
    private int _heldPage;
    private int _pinnedPage;
    private int _itemStart;
    private bool _isItemDead;

    /// <summary>Whether the index holds all that a query wants, so that a page visible to all is not read.</summary>
    public bool IsIndexOnly { get; init; }

    /// <summary>The entry that <see cref="Next"/> found last.</summary>
    public Entry Current => _leaf!.Entries[_place - 1];

    /// <param name="first">The first key wanted.</param>
    /// <param name="last">The last key wanted.</param>
    /// <param name="heldPage">A heap page that the statement has pinned already, and so cannot prune.</param>
    public void Start(long first, long last, int heldPage = NoPage)
    {
        (_leaf, _place) = tree.Seek(first);
        _lastKey = last;
        _heldPage = heldPage;
        _pinnedPage = NoPage;
    }

    /// <summary>Goes through every entry of one key, and returns its live version or <see cref="Tid.None"/>.</summary>
    public Tid Find(long key, int heldPage = NoPage)
    {
        Start(key, key, heldPage);
        Tid found = Tid.None;
        while (Next(out Tid version))
        {
            found = version;
        }

        return found;
    }

    public bool Next(out Tid version)
    {
        while (HasEntry())
        {
            Node leaf = _leaf!;
            Entry entry = leaf.Entries[_place];
            if (entry.IsKilled())
            {
                _place = ItemLayout.EndOfItem(leaf, _place);
                continue;
            }

            Visibility visibility = Fetch(entry.Address(), out version);
            Pass(leaf, visibility);
            if (visibility == Visibility.Live)
            {
                return true;
            }
        }

        version = Tid.None;
        return false;
    }

    // A leaf's high key tells whether the next leaf has to be read.
    private bool HasEntry()
    {
        while (_leaf is not null && _place == _leaf.Count)
        {
            _leaf = _leaf.Next is { } next && tree.Pages.BoundOf(next).Key <= _lastKey ? next : null;
            _place = 0;
            if (_leaf is not null)
            {
                _relation.File.Read(_leaf.Page);
            }
        }

        return _leaf is not null && _leaf.Keys[_place] <= _lastKey;
    }

    // The rows that a scan finds one after another in a page are one use of it.
    private Visibility Fetch(Tid address, out Tid version)
    {
        bool isSpared = address.Page == _heldPage || (IsIndexOnly && heap.File[address.Page].IsAllVisible);
        if (address.Page != _pinnedPage && !isSpared)
        {
            _pinnedPage = address.Page;
            heap.Visit(address.Page);
        }

        return heap.Follow(address, out version);
    }

    private void Pass(Node leaf, Visibility visibility)
    {
        if (!leaf.Entries[_place].ContinuesItem())
        {
            _itemStart = _place;
            _isItemDead = true;
        }

        _isItemDead &= visibility == Visibility.Dead;
        _place++;
        if (_isItemDead && (_place == leaf.Count || !leaf.Entries[_place].ContinuesItem()))
        {
            leaf.Entries[_itemStart] = leaf.Entries[_itemStart].AsKilled();
            _relation.Hint(leaf.Page);
        }
    }
}
