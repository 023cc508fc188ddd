using System.Numerics;
using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// A stable sort by key, lowest digit first. Bits that all keys share are skipped, so a memtable's keys take two or
/// three passes.
/// </summary>
internal sealed class RadixSort
{
    // The counts for a digit this wide stay in the first-level cache.
    private const int WidestDigit = 11;

    private readonly int[] _counts = new int[1 << WidestDigit];
    private SortedKeys _sorted = new(0);
    private SortedKeys _scratch = new(0);

    /// <summary>The result is valid until the next call. Equal keys are all kept, in the order given.</summary>
    public SortedKeys Sort(ReadOnlySpan<long> keys, ReadOnlySpan<Entry> entries)
    {
        long varying = 0;
        foreach (long key in keys)
        {
            varying |= key ^ keys[0];
        }

        // With few keys, clearing and summing the counts of a wide digit would cost more than the passes it saves.
        int width = Math.Clamp(BitOperations.Log2((uint)keys.Length) + 1, 4, WidestDigit);
        do
        {
            int shift = varying == 0 ? 0 : BitOperations.TrailingZeroCount(varying);
            Distribute(keys, entries, shift, width);
            varying &= ~(((1L << width) - 1) << shift);
            (_sorted, _scratch) = (_scratch, _sorted);
            keys = _sorted.Keys.AsSpan(0, keys.Length);
            entries = _sorted.Entries;
        } while (varying != 0);
        return _sorted;
    }

    private void Distribute(ReadOnlySpan<long> keys, ReadOnlySpan<Entry> entries, int shift, int width)
    {
        int mask = (1 << width) - 1;
        Span<int> places = _counts.AsSpan(0, mask + 1);
        places.Clear();
        foreach (long key in keys)
        {
            places[(int)(key >> shift) & mask]++;
        }

        // Each digit's count becomes the place of its first key.
        int start = 0;
        for (int digit = 0; digit < places.Length; digit++)
        {
            int count = places[digit];
            places[digit] = start;
            start += count;
        }

        _scratch.Reserve(keys.Length);
        _scratch.Count = keys.Length;
        long[] toKeys = _scratch.Keys;
        Entry[] toEntries = _scratch.Entries;
        for (int i = 0; i < keys.Length; i++)
        {
            int place = places[(int)(keys[i] >> shift) & mask]++;
            toKeys[place] = keys[i];
            toEntries[place] = entries[i];
        }
    }
}
