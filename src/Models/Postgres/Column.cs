using System.Numerics;

namespace IndexSim.Models.Postgres;

/// <summary>
/// A key or an indexed field, whose type follows from its size. One of 1, 2, 4 or 8 B is an integer, one of 16 B is a
/// UUID, and any other is a string.
/// </summary>
internal readonly record struct Column(int Size)
{
    private const int UuidSize = 16;

    /// <summary>A string starts with its length.</summary>
    public int StoredBytes => IsInteger || Size == UuidSize ? Size : Size + 1;

    public int Alignment => IsInteger ? Size : 1;

    private bool IsInteger => Size <= sizeof(long) && BitOperations.IsPow2(Size);
}
