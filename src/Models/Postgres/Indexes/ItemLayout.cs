using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>The items in one index's pages: what they take, and how they are added, merged and removed.</summary>
internal sealed class ItemLayout(Instance instance, int keySize, double rowOverhead)
{
    /// <summary>Each item has one, which the log leaves out.</summary>
    public const int LinePointer = 4;

    // A posting list takes at most half of the largest item, which is a third of a page.
    private const int PostingListsPerPage = 6;

    private readonly HeapSettings _heap = instance.Heap;

    public int Usable { get; } = instance.Layout.UsableBytes;

    /// <summary>A key in an inner page, or the high key that bounds a page.</summary>
    public int Pivot { get; } = instance.Heap.Align(keySize) + (int)Math.Ceiling(instance.Layout.ChildOverhead);

    /// <summary>What a pivot gains if it lies between two entries with one key.</summary>
    public int PivotAddress { get; } = instance.Heap.Align(Tid.Bytes);

    /// <summary>The place after the item that starts here.</summary>
    public static int EndOfItem(Node node, int start)
    {
        int end = start + 1;
        while (end < node.Count && node.Entries[end].ContinuesItem())
        {
            end++;
        }

        return end;
    }

    public int LeafItem(int covered, int addresses = 1)
    {
        int postingList = addresses > 1 ? _heap.Align(addresses * Tid.Bytes) : 0;
        return _heap.Align(keySize + covered) + Tid.Bytes + (int)Math.Ceiling(rowOverhead) + postingList;
    }

    public int Item(Node node, int start, int end) =>
        node.Level == 0 ? LeafItem(node.Entries[start].Covered(), end - start) : Pivot;

    /// <summary>The bytes in a page's items. Every change keeps them in the page's ValueBytes.</summary>
    public int Measure(Node node)
    {
        int bytes = 0;
        for (int start = 0, end; start < node.Count; start = end)
        {
            end = EndOfItem(node, start);
            bytes += Item(node, start, end);
        }

        return bytes;
    }

    /// <summary>Adds an item. An address within a posting list's range takes the place of its last one.</summary>
    public void Insert(Node node, int place, long key, Entry entry)
    {
        node.Insert(place, key, entry);
        node.ValueBytes += Item(node, place, place + 1);
        int end = EndOfItem(node, place);
        if (end == place + 1)
        {
            return;
        }

        node.Entries[place] = entry.AsContinuation();
        node.Entries[end - 1] = node.Entries[end - 1].AsItem();

        // The list now leads to a live row.
        int start = place;
        while (node.Entries[start].ContinuesItem())
        {
            start--;
        }

        node.Entries[start] = node.Entries[start].AsItem();
    }

    /// <summary>Removes the entries that are marked, and returns the bytes that describe that in the log.</summary>
    public int Remove(Node leaf, ReadOnlySpan<bool> doomed)
    {
        int logged = 0;
        int kept = 0;
        for (int start = 0, end; start < leaf.Count; start = end)
        {
            end = EndOfItem(leaf, start);
            int first = kept;
            for (int place = start; place < end; place++)
            {
                if (!doomed[place])
                {
                    Entry entry = leaf.Entries[place];
                    leaf.Keys[kept] = leaf.Keys[place];
                    leaf.Entries[kept] = kept == first && place > start ? entry.AsItem() : entry;
                    kept++;
                }
            }

            // A whole item is named by its place. A part of one needs a count, and a place for each address.
            int removed = end - start - (kept - first);
            int offsets = kept == first ? 1 : 2 + removed;
            logged += removed == 0 ? 0 : offsets * RecordBytes.Offset;
        }

        leaf.Count = kept;
        leaf.ValueBytes = Measure(leaf);
        return logged;
    }

    /// <summary>Merges neighbouring items that have one key, and returns how many lists that made.</summary>
    public int Deduplicate(Node leaf)
    {
        int lists = 0;
        int listStart = 0;
        bool hasMerged = false;
        for (int start = 0, end; start < leaf.Count; start = end)
        {
            end = EndOfItem(leaf, start);
            bool hasSameKey = start > 0 && leaf.Keys[start] == leaf.Keys[listStart];
            if (hasSameKey && LeafItem(covered: 0, end - listStart) <= Usable / PostingListsPerPage)
            {
                leaf.Entries[start] = leaf.Entries[start].AsContinuation();
                lists += hasMerged ? 0 : 1;
                hasMerged = true;
            }
            else
            {
                listStart = start;
                hasMerged = false;
            }
        }

        leaf.ValueBytes = Measure(leaf);
        return lists;
    }
}
