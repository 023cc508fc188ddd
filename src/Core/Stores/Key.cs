namespace IndexSim.Core;

/// <summary>
/// Keys are non-negative 64-bit integers, whatever size they are declared to have. In a table's primary key the high
/// half is the row's slot, its place among the rows of the key space; the low half makes room for keys between two
/// slots.
/// </summary>
public static class Key
{
    /// <summary>
    /// A workload's own slots stay below this where they can, which leaves a column family room to number its indexes.
    /// </summary>
    public const long Slots = 1 << 25;

    public static long At(long slot, long between = 0) => (slot << 32) | between;

    public static long SlotOf(long key) => key >> 32;
}
