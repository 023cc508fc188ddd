using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// A map from keys to entries, with open addressing. A look-up reads one place that its key alone decides, so it can be
/// prefetched, which is not so for a <see cref="Dictionary{TKey, TValue}"/>.
/// </summary>
internal sealed class KeyTable
{
    // The table doubles past this load, up to which a search seldom leaves its first cache line.
    private const double MostLoad = 0.6;

    // Each holds its key's complement, which is never 0, so that a fresh slot is free.
    private (long Mark, Entry Entry)[] _slots = new (long, Entry)[16];
    private int _count;

    public bool TryGet(long key, out Entry entry)
    {
        (long mark, entry) = _slots[SlotOf(key)];
        return mark != 0;
    }

    /// <summary>Returns whether the key was there before.</summary>
    public bool Exchange(long key, Entry entry, out Entry old)
    {
        int slot = SlotOf(key);
        (long mark, old) = _slots[slot];
        _slots[slot] = (~key, entry);
        _count += mark == 0 ? 1 : 0;
        if (_count > MostLoad * _slots.Length)
        {
            Grow();
        }

        return mark != 0;
    }

    public bool Remove(long key, out Entry old)
    {
        int slot = SlotOf(key);
        (long mark, old) = _slots[slot];
        if (mark == 0)
        {
            return false;
        }

        _slots[slot] = default;
        _count--;

        // The keys after it may have passed over its slot, so they are placed again.
        for (slot = After(slot); _slots[slot].Mark != 0; slot = After(slot))
        {
            (long Mark, Entry Entry) moved = _slots[slot];
            _slots[slot] = default;
            _slots[SlotOf(~moved.Mark)] = moved;
        }

        return true;
    }

    /// <summary>Prefetches the calls' keys side by side, and gives those that it has their entries.</summary>
    public void Expect(Span<UpcomingCall> calls)
    {
        foreach (UpcomingCall call in calls)
        {
            Prefetch.Item(_slots, Home(call.Key));
        }

        foreach (ref UpcomingCall call in calls)
        {
            call.Found = TryGet(call.Key, out Entry entry) ? entry : null;
        }
    }

    // The low bits, so that growing moves keys in the order in which they lie.
    private int Home(long key) => (int)Hash.Mix((ulong)key) & (_slots.Length - 1);

    private int After(int slot) => (slot + 1) & (_slots.Length - 1);

    // The key's slot, or the free one that it would take.
    private int SlotOf(long key)
    {
        int slot = Home(key);
        while (_slots[slot].Mark != 0 && _slots[slot].Mark != ~key)
        {
            slot = After(slot);
        }

        return slot;
    }

    private void Grow()
    {
        (long Mark, Entry Entry)[] old = _slots;
        _slots = new (long, Entry)[2 * old.Length];
        foreach ((long Mark, Entry Entry) slot in old)
        {
            if (slot.Mark != 0)
            {
                _slots[SlotOf(~slot.Mark)] = slot;
            }
        }
    }
}
