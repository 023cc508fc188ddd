using System.Buffers.Binary;
using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Referee.Engines;

/// <summary>
/// Makes values as db_bench does: in pieces of 100 B, of which the share <c>compressesTo</c> is random and the rest
/// repeats it. No two values are alike.
/// </summary>
internal sealed class ValueFormat(CaseSpec spec)
{
    private const int PieceSize = 100;

    private readonly RandomStream _random = new(spec.Seed, "values");
    private readonly int _freshBytes = Math.Max(1, (int)Math.Round(spec.Data.CompressesTo * PieceSize));

    // The workload derives a row's secondary keys from its tag, so the value then has to bring that back.
    private readonly bool _carriesTag = spec.Data.SecondaryIndexes.Count > 0;
    private readonly ulong[] _fresh = new ulong[(PieceSize / sizeof(ulong)) + 1];
    private byte[] _bytes = [];

    /// <summary>A new value, which the next call overwrites.</summary>
    public Span<byte> Draw(int length)
    {
        Arrays.Reserve(ref _bytes, length);
        for (int start = 0; start < length; start += PieceSize)
        {
            FillPiece(_bytes.AsSpan(start, Math.Min(PieceSize, length - start)));
        }

        return _bytes.AsSpan(0, length);
    }

    /// <summary>A new value from which <see cref="Read"/> gets the entry back.</summary>
    public ReadOnlySpan<byte> Spell(Entry entry)
    {
        Span<byte> value = Draw(entry.Length);
        if (_carriesTag)
        {
            BinaryPrimitives.TryWriteUInt32LittleEndian(value, entry.Tag);
        }

        return value;
    }

    public Entry Read(ReadOnlySpan<byte> value)
    {
        bool hasTag = _carriesTag && value.Length >= sizeof(uint);
        return new Entry(value.Length, hasTag ? BinaryPrimitives.ReadUInt32LittleEndian(value) : 0);
    }

    private void FillPiece(Span<byte> piece)
    {
        for (int word = 0; word * sizeof(ulong) < _freshBytes; word++)
        {
            _fresh[word] = _random.NextBits();
        }

        // A last, short piece has the same share of fresh bytes as a whole one.
        int period = Math.Max(1, (int)Math.Round((double)_freshBytes * piece.Length / PieceSize));
        ReadOnlySpan<byte> fresh = MemoryMarshal.AsBytes<ulong>(_fresh)[..period];
        for (int start = 0; start < piece.Length; start += period)
        {
            fresh[..Math.Min(period, piece.Length - start)].CopyTo(piece[start..]);
        }
    }
}
