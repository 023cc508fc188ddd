using IndexSim.Core;
using IndexSim.Models.BTrees;

namespace IndexSim.Models.InnoDb;

/// <summary>ROW_FORMAT=DYNAMIC: a page holds what fits in it, and the log holds each record that is written.</summary>
internal sealed class PlainFormat(PagedTree tree, WriteAheadLog log) : PageFormat(tree, log)
{
    private int LoggedPerRecord => Tree.KeySize + (Tree.IsSecondary ? Redo.SecondaryEntry : Redo.Row);

    // Inserts in order leave room for the rows to grow.
    public override bool SplitsEarly(Node node, Entry entry, bool continuesRun)
    {
        bool keepsRoom = continuesRun && node.Level == 0 && !Tree.IsSecondary && node.Count > 1;
        double reserve = (1 - Layout.AppendFill) * Layout.PageSize;
        return (keepsRoom && Room(node) < reserve + SizeOf(node, entry)) || base.SplitsEarly(node, entry, continuesRun);
    }

    public override bool CanRewrite(Node leaf, Entry old, Entry entry) =>
        Room(leaf) + SizeOf(leaf, old) >= Math.Max(LeastGain, SizeOf(leaf, entry));

    public override int EntriesPerBuiltLeaf(double entryBytes, int valueSize, double fill) =>
        (int)((Layout.UsableBytes - ((1 - fill) * Layout.PageSize)) / entryBytes);

    public override bool TryAdd(Node node, Entry entry)
    {
        double size = SizeOf(node, entry);
        if (size > Room(node))
        {
            return false;
        }

        if (!TryFillHole(node, entry))
        {
            if (!FitsAboveHeap(node, entry))
            {
                Reorganise(node);
            }

            HeapOf(node).Grow(size);
        }

        Log.Record(LoggedPerRecord + entry.Length);
        return true;
    }

    public override bool TryOverwrite(Node leaf, Entry entry, int changedBytes)
    {
        Log.Record(Redo.Overwrite + changedBytes);
        return true;
    }

    public override void Split(Node old, Node added)
    {
        base.Split(old, added);
        LogMove(added);
    }

    public override bool TryJoin(Node left, Node right, Node moved)
    {
        Node target = moved == left ? right : left;
        if (Tree.Bytes(moved) > Room(target))
        {
            return false;
        }

        if (HeapOf(target).Bytes + Tree.Bytes(moved) > Layout.UsableBytes)
        {
            Reorganise(target);
        }

        LogMove(moved);
        PackTogether(left, right);
        return true;
    }

    // The log gets the bytes that differ, and nearly all of them have moved.
    private void Reorganise(Node node)
    {
        Pack(node);
        Log.Record((int)Tree.Bytes(node));
    }

    private void LogMove(Node node) =>
        Log.Append((node.Count * (LoggedPerRecord + Redo.MovedRecord)) + node.ValueBytes);
}
