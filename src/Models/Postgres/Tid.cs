namespace IndexSim.Models.Postgres;

/// <summary>A tuple's address: a heap page, and a line pointer in it.</summary>
internal readonly record struct Tid(int Page, int Slot)
{
    public const int SlotBits = 14;

    /// <summary>Bytes in a stored address.</summary>
    public const int Bytes = 6;

    /// <summary>It sorts before every address.</summary>
    public static Tid None => new(-1, 0);

    /// <summary>Addresses sort as this number does.</summary>
    public long Order => ((long)Page << SlotBits) + Slot;
}
