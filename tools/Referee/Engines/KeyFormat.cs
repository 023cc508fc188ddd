using System.Buffers.Binary;
using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Referee.Engines;

/// <summary>
/// Spells a workload's keys as bytes that sort in the same order. A primary key is a big-endian id of up to 8 B, and
/// then zeros, except in a key that lies between two ids. A secondary key is a random field and then a primary key.
/// </summary>
internal sealed class KeyFormat
{
    private const int HalfSize = sizeof(uint);

    private readonly int _idSize;
    private readonly int _slotBits;
    private readonly byte[] _bytes;

    public KeyFormat(IndexSpec spec)
    {
        int primarySize = spec.IsSecondary ? spec.PrimaryKeySize : spec.KeySize;
        FieldSize = spec.KeySize - primarySize;
        if (primarySize < HalfSize || (spec.IsSecondary && FieldSize < HalfSize))
        {
            throw RealCase.Unsupported($"The referee needs keys and indexed fields of at least {HalfSize} B.");
        }

        _idSize = Math.Clamp(primarySize - HalfSize, HalfSize, sizeof(long));
        _slotBits = BitOperations.Log2((ulong)spec.Slots - 1) + 1;
        _bytes = new byte[spec.KeySize];
    }

    /// <summary>Bytes in a secondary key's field; 0 for a primary key.</summary>
    public int FieldSize { get; }

    /// <summary>The key's bytes, which the next call overwrites.</summary>
    public ReadOnlySpan<byte> Spell(long key)
    {
        if (FieldSize == 0)
        {
            SpellPrimary(key, _bytes);
            return _bytes;
        }

        SpellField(Key.SlotOf(key), _bytes.AsSpan(0, FieldSize));
        SpellPrimary(Key.At((uint)key), _bytes.AsSpan(FieldSize));
        return _bytes;
    }

    public long Read(ReadOnlySpan<byte> bytes)
    {
        ReadOnlySpan<byte> primary = bytes[FieldSize..];
        uint id = BinaryPrimitives.ReadUInt32BigEndian(primary[(_idSize - HalfSize)..]);
        if (FieldSize > 0)
        {
            return Key.At(BinaryPrimitives.ReadUInt32BigEndian(bytes) >> (31 - _slotBits), id);
        }

        BinaryPrimitives.TryReadUInt32BigEndian(primary[_idSize..], out uint between);
        return Key.At(id, between);
    }

    // The slot takes the leading bits after the sign. Hashes of it fill the rest, so that equal slots stay equal.
    private void SpellField(long slot, Span<byte> field)
    {
        for (int i = 0; i < field.Length; i++)
        {
            field[i] = (byte)Hash.Mix(slot, i);
        }

        int spareBits = 31 - _slotBits;
        uint noise = BinaryPrimitives.ReadUInt32BigEndian(field) & ((1u << spareBits) - 1);
        BinaryPrimitives.WriteUInt32BigEndian(field, ((uint)slot << spareBits) | noise);
    }

    private void SpellPrimary(long key, Span<byte> bytes)
    {
        BinaryPrimitives.WriteUInt32BigEndian(bytes[(_idSize - HalfSize)..], (uint)Key.SlotOf(key));
        uint between = (uint)key;
        if (!BinaryPrimitives.TryWriteUInt32BigEndian(bytes[_idSize..], between) && between != 0)
        {
            throw RealCase.Unsupported("Absent keys and random inserts need keys of at least 8 B.");
        }
    }
}
