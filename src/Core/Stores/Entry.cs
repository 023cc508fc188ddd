namespace IndexSim.Core;

public enum EntryKind
{
    Value,
    Tombstone,

    /// <summary>The value is elsewhere, and the tag says where.</summary>
    Reference,
}

/// <summary>
/// What an index holds for a key: no payload, only the value's length and a tag, such as a version or an address.
/// </summary>
public readonly record struct Entry
{
    private const int LengthBits = 28;

    public const int MaxLength = (1 << LengthBits) - 1;

    // Packed so that an entry is one machine word.
    private readonly ulong _bits;

    public Entry(int length, uint tag, EntryKind kind = EntryKind.Value) =>
        _bits = ((ulong)tag << 32) | ((ulong)(uint)kind << LengthBits) | (uint)length;

    public static Entry Tombstone => new(0, 0, EntryKind.Tombstone);

    public int Length => (int)(_bits & MaxLength);

    public uint Tag => (uint)(_bits >> 32);

    public EntryKind Kind => (EntryKind)((uint)_bits >> LengthBits);

    public bool IsTombstone => Kind == EntryKind.Tombstone;
}
