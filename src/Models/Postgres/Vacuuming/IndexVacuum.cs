using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Indexes;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>Reads a heap's indexes in file order, and removes the entries for the line pointers collected.</summary>
internal sealed class IndexVacuum(Instance instance, BufferRing ring)
{
    // A split may move entries to a reused page that the scan has passed.
    private readonly Queue<int> _missed = new();
    private VersionHeap? _heap;
    private int _index;
    private int _page;
    private bool[] _doomed = [];

    public void Begin(VersionHeap heap)
    {
        _heap = heap;
        _index = 0;
        _page = 0;
    }

    /// <summary>Cleans one page. Returns false if none was left.</summary>
    public bool Advance()
    {
        while (_index < _heap!.Indexes.Count)
        {
            VersionTree tree = _heap.Indexes[_index];
            if (_page == 0)
            {
                tree.LeafAdded += NoteSplit;
            }

            if (_missed.TryDequeue(out int page))
            {
                Clean(tree, page);
                return true;
            }

            if (_page < tree.Pages.Relation.File.Length)
            {
                _page++;
                Clean(tree, _page - 1);
                return true;
            }

            tree.LeafAdded -= NoteSplit;
            _index++;
            _page = 0;
        }

        return false;
    }

    private void NoteSplit(int page)
    {
        if (page < _page)
        {
            _missed.Enqueue(page);
        }
    }

    private void Clean(VersionTree tree, int page)
    {
        if (!tree.Pages.IsInTree(page))
        {
            return;
        }

        Relation relation = tree.Pages.Relation;
        ring.Read(relation.File, page);
        Node leaf = tree.Pages[page];
        if (leaf.Level > 0)
        {
            return;
        }

        if (DoomCollected(leaf))
        {
            int logged = tree.Items.Remove(leaf, _doomed);
            instance.Log.Write(RecordBytes.IndexVacuum + relation.Change(page, logged));
        }

        if (leaf.Count == 0)
        {
            tree.RemoveIfPossible(leaf);
        }
    }

    private bool DoomCollected(Node leaf)
    {
        Arrays.Reserve(ref _doomed, leaf.Count);
        for (int place = 0; place < leaf.Count; place++)
        {
            Tid address = leaf.Entries[place].Address();
            _doomed[place] = _heap!.File[address.Page][address.Slot].State == SlotState.Collected;
        }

        return _doomed.AsSpan(0, leaf.Count).Contains(true);
    }
}
