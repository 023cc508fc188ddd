namespace IndexSim.Models.Postgres.Heaps;

internal enum SlotState : byte
{
    Unused,

    /// <summary>It holds a row's newest version.</summary>
    Live,

    /// <summary>It holds a version that has been replaced or deleted.</summary>
    Old,

    /// <summary>Its tuple has been pruned, and it leads index entries on to a later version in the page.</summary>
    Redirect,

    /// <summary>Its tuple has been pruned, but index entries may still point at it.</summary>
    Dead,

    /// <summary>It is dead, and vacuum has noted it for removal from the indexes.</summary>
    Collected,
}

/// <summary>One slot of a heap page, and the tuple in it.</summary>
internal struct LinePointer
{
    public const short None = -1;

    /// <summary>The table's number for the row.</summary>
    public int Row;

    /// <summary>What the tuple takes, with its header and padding.</summary>
    public int Bytes;

    /// <summary>The transaction that last wrote the tuple, or 0 once a hint bit says that it has committed.</summary>
    public uint Writer;

    /// <summary>The next version, if a heap-only (HOT) update made it.</summary>
    public short Next;

    public SlotState State;

    /// <summary>Whether it is reached only from an earlier version, and has no index entries of its own.</summary>
    public bool IsHeapOnly;

    public readonly bool HasTuple => State is SlotState.Live or SlotState.Old;

    public readonly bool IsDead => State is SlotState.Dead or SlotState.Collected;
}
