using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Stores;

namespace IndexSim.Models.BTrees;

/// <summary>
/// A B-tree whose entries point into a heap: every entry in a non-clustered index, and in a clustered one those with
/// values above <paramref name="largestInline"/>.
/// </summary>
internal sealed class HeapIndex(BTree tree, Heap heap, int largestInline) : IIndex, ISelfChecking
{
    /// <summary>A page number and a slot, as in PostgreSQL.</summary>
    public const int PointerSize = 6;

    /// <summary>The one read that a get is allowed goes to the heap, so the whole tree has to be cached.</summary>
    public static IndexShape Shape(IndexShape index, LevelShape heap) =>
        new(
            index.Levels.Sum(level => level.Bytes),
            new Dictionary<string, double>(index.Structure) { [Metric.HeapPages.Key] = heap.Count },
            [.. index.Levels, heap]
        );

    public bool Get(long key, out Entry entry)
    {
        bool found = tree.Get(key, out entry);
        entry = Resolve(entry);
        return found;
    }

    public void Put(long key, Entry entry)
    {
        tree.Get(key, out Entry old);
        bool wasInHeap = old.Kind == EntryKind.Reference;
        if (entry.Length > largestInline)
        {
            uint row = wasInHeap ? heap.Update(old.Tag, entry) : heap.Insert(entry);
            entry = new Entry(PointerSize, row, EntryKind.Reference);
        }
        else if (wasInHeap)
        {
            heap.Delete(old.Tag);
        }

        if (!wasInHeap || entry != old)
        {
            tree.Exchange(key, entry, out _);
        }
    }

    public void Delete(long key)
    {
        if (tree.Remove(key, out Entry old) && old.Kind == EntryKind.Reference)
        {
            heap.Delete(old.Tag);
        }
    }

    public void Seek(long key) => tree.Seek(key);

    public bool Next(out long key, out Entry entry)
    {
        bool found = tree.Next(out key, out entry);
        entry = Resolve(entry);
        return found;
    }

    public bool Expect(Span<UpcomingCall> calls)
    {
        bool isUseful = tree.Expect(calls);
        heap.Expect(calls);
        return isUseful;
    }

    public IndexShape Describe() => Shape(tree.Describe(), heap.Describe());

    public IReadOnlyList<PictureRow> Draw() => tree.Draw();

    public void CheckInvariants()
    {
        tree.CheckInvariants();
        heap.CheckInvariants();
    }

    private Entry Resolve(Entry entry) => entry.Kind == EntryKind.Reference ? heap.Read(entry.Tag) : entry;
}
