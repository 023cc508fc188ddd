using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>What the B-tree engines share: pages in a buffer pool that takes most of memory and bypasses the OS cache.</summary>
public abstract record BTreeSettings : StoreSettings
{
    protected BTreeSettings() => (DirectIo, CacheShare) = (true, 0.75);

    [Inline]
    public PageSettings Pages { get; init; } = new();

    public override long MaxScale(DataSettings data) => Pages.MaxScale(data);

    public override double SpaceNeeded(DataSettings data) => Pages.SpaceNeeded(data);
}

/// <summary>Rows are in the leaves of the primary index. A row too large for half a page goes to overflow pages.</summary>
public sealed record ClusteredBTreeSettings : BTreeSettings
{
    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec =>
        {
            var tree = new BTree(pool, spec.KeySize, spec.ValueSize);
            return spec.LargestValue <= tree.LargestValue ? tree : new HeapIndex(tree, new Heap(pool, 0, Pages.RowOverhead), tree.LargestValue);
        };
    }
}

/// <summary>Rows are in a heap, in the order in which they came, and every index points at them.</summary>
public sealed record NonClusteredBTreeSettings : BTreeSettings
{
    [Setting("Bytes for each row of the heap, beyond its key and value. Assumed: a slot and a length.", Unit.Number, Max = 1024)]
    public double HeapRowOverhead { get; init; } = 4;

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data) + (2 * data.Entries * (data.KeySize + HeapIndex.PointerSize));

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec => spec.IsSecondary
            ? new BTree(pool, spec.KeySize - spec.PrimaryKeySize + HeapIndex.PointerSize, 0)
            : new HeapIndex(new BTree(pool, spec.KeySize, HeapIndex.PointerSize), new Heap(pool, spec.KeySize, HeapRowOverhead), largestInline: -1);
    }
}
