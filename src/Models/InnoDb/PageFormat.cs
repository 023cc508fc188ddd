using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// Says whether a change fits in a page of one index, and logs it. The tree moves the keys itself: a record is added
/// after the format has found room for it, and removed after the format has been told.
/// </summary>
internal abstract class PageFormat(PagedTree tree, WriteAheadLog log)
{
    // InnoDB's COMPRESSED_REC_MAX_DATA_SIZE, which binds in pages of 32 and 64 KiB.
    private const int LongestRecord = 16_383;

    private RecordHeap[] _heaps = [];

    /// <summary>A row of this size or more keeps its value elsewhere.</summary>
    public virtual double RecordLimit => Math.Min(LongestRecord, Layout.UsableBytes / 2);

    protected PagedTree Tree => tree;

    protected TableLayout Layout => tree.Layout;

    protected WriteAheadLog Log => log;

    // BTR_CUR_PAGE_REORGANIZE_LIMIT: a page with less room than this is not worth reorganising.
    protected int LeastGain => Layout.PageSize / 32;

    /// <summary>Whether an insert splits the page although it might fit.</summary>
    public virtual bool SplitsEarly(Node node, Entry entry, bool continuesRun) =>
        HasWaste(node) && Room(node) < LeastGain && node.Count > 1 && !FitsAboveHeap(node, entry);

    /// <summary>Whether a row can get a value of another length without the tree being latched.</summary>
    public abstract bool CanRewrite(Node leaf, Entry old, Entry entry);

    /// <summary>How many entries an index that is built from sorted keys puts in a leaf.</summary>
    public abstract int EntriesPerBuiltLeaf(double entryBytes, int valueSize, double fill);

    public abstract bool TryAdd(Node node, Entry entry);

    /// <summary>Changes some bytes of a row, whose length stays the same.</summary>
    public abstract bool TryOverwrite(Node leaf, Entry entry, int changedBytes);

    public virtual void Remove(Node node, Entry entry)
    {
        HeapOf(node).LeaveHole(SizeOf(node, entry));
        log.Record(Redo.Removal);
    }

    /// <summary>A page has been made, and is empty.</summary>
    public virtual void Create(Node node) => Pack(node);

    /// <summary>The tail of one page has moved to a new one.</summary>
    public virtual void Split(Node old, Node added)
    {
        if (added.Count > 0)
        {
            HeapOf(old).LeaveHole(tree.Bytes(added) / added.Count);
        }

        Pack(added);
    }

    /// <summary>Finds room in the left page for the records of both.</summary>
    /// <param name="left">The page that stays.</param>
    /// <param name="right">The page that goes.</param>
    /// <param name="moved">The one of them whose records the real engine copies.</param>
    public abstract bool TryJoin(Node left, Node right, Node moved);

    protected ref RecordHeap HeapOf(Node node)
    {
        Arrays.Reserve(ref _heaps, node.Page + 1);
        return ref _heaps[node.Page];
    }

    protected double SizeOf(Node node, Entry entry) => tree.RowBytes(node) + entry.Length;

    protected double Room(Node node) => Layout.UsableBytes - tree.Bytes(node);

    protected bool HasWaste(Node node) => HeapOf(node).HasWaste(tree.Bytes(node));

    protected bool FitsAboveHeap(Node node, Entry entry) =>
        HeapOf(node).Bytes + SizeOf(node, entry) <= Layout.UsableBytes;

    protected bool TryFillHole(Node node, Entry entry) =>
        HeapOf(node).TryFillHole(SizeOf(node, entry), node.Count, tree.Bytes(node));

    protected void Pack(Node node) => HeapOf(node) = RecordHeap.Packed(node.Count, tree.Bytes(node));

    protected void PackTogether(Node left, Node right) =>
        HeapOf(left) = RecordHeap.Packed(left.Count + right.Count, tree.Bytes(left) + tree.Bytes(right));
}
