using IndexSim.Core;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>Puts one table or index together from a B-tree and a heap.</summary>
internal static class BTreeTables
{
    /// <summary>
    /// Rows lie in a heap. A secondary index's keys end with a pointer there, and not with the primary key.
    /// </summary>
    public static IIndex NonClustered(BufferPool pool, TableLayout layout, IndexSpec spec, HeapSettings heap)
    {
        if (spec.IsSecondary)
        {
            int keySize = heap.Align(spec.KeySize - spec.PrimaryKeySize) + HeapIndex.PointerSize;
            return new BTree(pool, layout, keySize, valueSize: 0, spec);
        }

        var tree = new BTree(pool, layout, heap.Align(spec.KeySize), HeapIndex.PointerSize);
        return new HeapIndex(tree, new Heap(pool, layout, spec.KeySize, heap), largestInline: -1);
    }
}
