using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Models.Lsm;

/// <summary>
/// A hash table of where each key of a memtable was put last. It holds only the places, with open addressing, so most
/// look-ups read one word.
/// </summary>
internal sealed class NewestPlaces
{
    // At most one slot in this many is in use, so a search for a key that is not there mostly ends at once.
    private const int SlotsPerKey = 4;

    // Each holds a place plus one, or 0 if it is free.
    private int[] _slots = new int[SlotsPerKey];
    private int _added;

    /// <summary>The last place of a key among all that have been put, or -1.</summary>
    public int Find(ReadOnlySpan<long> keys, long key)
    {
        if (keys.Length * (long)SlotsPerKey > _slots.Length)
        {
            _slots = new int[BitOperations.RoundUpToPowerOf2((uint)(keys.Length * SlotsPerKey))];
            _added = 0;
        }

        for (; _added < keys.Length; _added++)
        {
            SlotOf(keys, keys[_added]) = _added + 1;
        }

        return SlotOf(keys, key) - 1;
    }

    public void Clear()
    {
        if (_added > 0)
        {
            Array.Clear(_slots);
            _added = 0;
        }
    }

    private ref int SlotOf(ReadOnlySpan<long> keys, long key)
    {
        int[] slots = _slots;
        int slot = (int)Hash.Below(Hash.Mix((ulong)key), slots.Length);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != key)
        {
            slot = (slot + 1) & (slots.Length - 1);
        }

        return ref slots[slot];
    }
}
