using IndexSim.Core;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>
/// How a leaf keeps a heap address in an <see cref="Entry"/>. Entries with one key may share a stored item, a posting
/// list. The first of them then stands for the item, and the others continue it.
/// </summary>
internal static class LeafEntry
{
    /// <summary>The most bytes of other columns that an entry can carry.</summary>
    public const int MostCovered = Entry.MaxLength >> Tid.SlotBits;

    private const int SlotMask = (1 << Tid.SlotBits) - 1;

    public static Entry Of(Tid tid, int covered) => new((covered << Tid.SlotBits) | tid.Slot, (uint)tid.Page);

    public static Tid Address(this Entry entry) => new((int)entry.Tag, entry.Length & SlotMask);

    public static int Covered(this Entry entry) => entry.Length >> Tid.SlotBits;

    public static bool ContinuesItem(this Entry entry) => entry.Kind == EntryKind.Reference;

    /// <summary>Whether it starts an item that a reader has found to lead only to dead versions (LP_DEAD).</summary>
    public static bool IsKilled(this Entry entry) => entry.IsTombstone;

    public static Entry AsItem(this Entry entry) => new(entry.Length, entry.Tag);

    public static Entry AsContinuation(this Entry entry) => new(entry.Length, entry.Tag, EntryKind.Reference);

    public static Entry AsKilled(this Entry entry) => new(entry.Length, entry.Tag, EntryKind.Tombstone);
}
