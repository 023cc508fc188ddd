using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.Hashing;

/// <summary>Where a hash table keeps the values that are too large for its buckets.</summary>
internal interface ILargeValues
{
    /// <summary>The bytes that a bucket keeps in place of a value.</summary>
    int PointerSize { get; }

    long Count { get; }

    Entry Read(uint address);

    uint Insert(Entry value);

    /// <summary>Returns where the value is now.</summary>
    uint Update(uint address, Entry value);

    void Delete(uint address);

    LevelShape Describe();

    /// <summary>Whether an update changes the bucket too, even if the value stays at its address.</summary>
    bool RewritesPointer => false;

    void CheckInvariants() { }
}

/// <summary>Values share the pages of a heap, and are overwritten where they lie.</summary>
internal sealed class PackedValues(BufferPool pool, TableLayout layout) : ILargeValues
{
    private readonly Heap _heap = Heap.ForOverflow(pool, layout);

    public int PointerSize => HeapIndex.PointerSize;

    public long Count => _heap.LiveRows;

    public Entry Read(uint address) => _heap.Read(address);

    public uint Insert(Entry value) => _heap.Insert(value);

    public uint Update(uint address, Entry value) => _heap.Update(address, value);

    public void Delete(uint address) => _heap.Delete(address);

    public LevelShape Describe() => _heap.Describe();

    public void CheckInvariants() => _heap.CheckInvariants();
}

/// <summary>As in Berkeley DB, each value has pages of its own, and an update is a delete and an insert.</summary>
internal sealed class PrivateValues(BufferPool pool, TableLayout layout) : ILargeValues
{
    private readonly ValuePages _pages = new(pool.CreateFile(PageUse.Heap, layout), length =>
        Size.Units(length, layout.UsableBytes)
    );

    // Berkeley DB's HOFFPAGE is 12 B. The first is the type, which every item has.
    public int PointerSize => 11;

    public long Count => _pages.Values;

    public bool RewritesPointer => true;

    public Entry Read(uint address) => _pages.Read(address);

    public uint Insert(Entry value)
    {
        pool.Store.Log.Record(value.Length);
        return _pages.Add(value);
    }

    public uint Update(uint address, Entry value)
    {
        Delete(address);
        return Insert(value);
    }

    public void Delete(uint address) => _pages.Free(address);

    public LevelShape Describe()
    {
        double pages = pool.Miniature.AtFullSize(_pages.Pages);
        return new LevelShape("heap", pages, pages * _pages.StoredSize);
    }
}
