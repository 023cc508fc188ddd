using IndexSim.Core;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>Puts one table or index together from a B-tree, and perhaps overflow pages and an undo log.</summary>
internal static class ClusteredTables
{
    /// <summary>Rows lie in the leaves. If some may be too large for that, those go to a heap.</summary>
    public static IIndex Open(BufferPool pool, TableLayout layout, IndexSpec spec, UndoLog? undo)
    {
        var tree = new BTree(pool, layout, spec.KeySize, spec.ValueSize, spec);
        IIndex index = tree;
        if (spec.LargestValue > tree.LargestValue)
        {
            index = new HeapIndex(tree, Heap.ForOverflow(pool, layout), tree.LargestValue);
        }

        return undo is null ? index : new UndoIndex(index, spec, undo, pool.Store);
    }
}
