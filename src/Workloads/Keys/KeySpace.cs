using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// Rows are numbered in the order in which they are loaded or inserted. This gives each its key; the key after a row's
/// is never used.
/// </summary>
internal sealed class KeySpace(long slots, LoadOrder order, long seed)
{
    private readonly Permutation _shuffle = new(slots, new RandomStream(seed, "load order"));

    public long Slots => slots;

    /// <summary>Rows loaded or inserted so far.</summary>
    public long Added { get; private set; }

    /// <summary>The rows that a workload chooses among.</summary>
    public long Rows => Math.Max(slots, Added);

    /// <summary>Scatters ranks over the rows, in the same way in every phase.</summary>
    public Permutation HotOrder { get; } = new(slots, new RandomStream(seed, "hot rows"));

    public long AddRow() => Added++;

    public long KeyOf(long row)
    {
        if (order == LoadOrder.Sequential)
        {
            return Key.At(row);
        }

        if (row < slots)
        {
            return Key.At(_shuffle.Forward(row));
        }

        // A later insert shares a random slot with a loaded row. Its even offset leaves the next key unused.
        long slot = Hash.Below(Hash.Mix(seed, row), slots);
        return Key.At(slot, 2 * (row - slots + 1));
    }

    /// <summary>The row whose key comes at this place in key order, leaving out random inserts.</summary>
    public long RowAt(long place) => order == LoadOrder.Sequential ? place % Rows : _shuffle.Backward(place % slots);
}
