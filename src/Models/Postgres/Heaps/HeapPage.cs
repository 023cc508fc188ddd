using IndexSim.Core;

namespace IndexSim.Models.Postgres.Heaps;

/// <summary>What pruning did to a page's line pointers, and how many tuples it removed.</summary>
internal record struct Pruning(int Tuples, int Redirected, int Dead, int Unused);

/// <summary>A page of tuples behind line pointers, which keep their places while the tuples come and go.</summary>
internal sealed class HeapPage(int expectedTuples)
{
    private LinePointer[] _slots = new LinePointer[expectedTuples];

    /// <summary>The line pointers, unused ones included.</summary>
    public int Count { get; private set; }

    public int UnusedSlots { get; private set; }

    public int TupleBytes { get; private set; }

    /// <summary>The first transaction that left an old version here since the page was pruned, or 0.</summary>
    public uint PrunableAfter { get; private set; }

    /// <summary>Whether an update has found no room here since then.</summary>
    public bool IsFull { get; set; }

    /// <summary>Its bit in the visibility map: vacuum found nothing to do here, and nothing has changed.</summary>
    public bool IsAllVisible { get; set; }

    public bool IsEmpty => UnusedSlots == Count;

    public Span<LinePointer> Slots => _slots.AsSpan(0, Count);

    public ref LinePointer this[int slot] => ref _slots[slot];

    /// <summary>Stores a tuple under the first unused line pointer, or a new one, and returns its place.</summary>
    public int Add(int row, int bytes, uint transaction)
    {
        int slot = Count;
        if (UnusedSlots > 0)
        {
            UnusedSlots--;
            slot = 0;
            while (_slots[slot].State != SlotState.Unused)
            {
                slot++;
            }
        }
        else
        {
            Count++;
            Arrays.Reserve(ref _slots, Count);
        }

        _slots[slot] = new LinePointer
        {
            Row = row,
            Bytes = bytes,
            Writer = transaction,
            Next = LinePointer.None,
            State = SlotState.Live,
        };
        TupleBytes += bytes;
        IsAllVisible = false;
        return slot;
    }

    /// <summary>Marks a version as replaced or deleted.</summary>
    public void Retire(int slot, uint transaction)
    {
        _slots[slot].State = SlotState.Old;
        _slots[slot].Writer = transaction;
        PrunableAfter = PrunableAfter == 0 ? transaction : PrunableAfter;
        IsAllVisible = false;
    }

    /// <summary>Sets a tuple's hint bit if its writer has committed. Returns whether that changed the page.</summary>
    public bool Hint(int slot, uint openTransaction)
    {
        ref uint writer = ref _slots[slot].Writer;
        if (writer == 0 || writer == openTransaction)
        {
            return false;
        }

        writer = 0;
        return true;
    }

    public bool HintAll(uint openTransaction)
    {
        bool changed = false;
        for (int slot = 0; slot < Count; slot++)
        {
            changed |= Hint(slot, openTransaction);
        }

        return changed;
    }

    /// <summary>Removes the old versions that committed transactions have left, as heap_page_prune does.</summary>
    public Pruning Prune(uint openTransaction)
    {
        Pruning pruning = default;
        if (PrunableAfter == 0)
        {
            return pruning;
        }

        PrunableAfter = 0;
        IsFull = false;
        for (int slot = 0; slot < Count; slot++)
        {
            ref LinePointer pointer = ref _slots[slot];
            if (pointer.State == SlotState.Redirect || pointer is { State: SlotState.Old, IsHeapOnly: false })
            {
                PruneChain(slot, openTransaction, ref pruning);
            }
        }

        DropUnusedTail();
        return pruning;
    }

    /// <summary>Notes the dead line pointers for vacuum, and returns how many there are.</summary>
    public int Collect()
    {
        int dead = 0;
        foreach (ref LinePointer pointer in Slots)
        {
            if (pointer.IsDead)
            {
                pointer.State = SlotState.Collected;
                dead++;
            }
        }

        return dead;
    }

    /// <summary>Frees the line pointers that were collected, and returns how many there were.</summary>
    public int FreeCollected()
    {
        int freed = 0;
        foreach (ref LinePointer pointer in Slots)
        {
            if (pointer.State == SlotState.Collected)
            {
                pointer = default;
                freed++;
            }
        }

        UnusedSlots += freed;
        DropUnusedTail();
        return freed;
    }

    /// <summary>Whether all that it holds is live, and known to have been committed.</summary>
    public bool IsSettled()
    {
        foreach (ref LinePointer pointer in Slots)
        {
            if (pointer.Writer != 0 || pointer.IsDead || pointer.State == SlotState.Old)
            {
                return false;
            }
        }

        return true;
    }

    // Index entries point at the chain's root, so its line pointer has to stay.
    private void PruneChain(int root, uint openTransaction, ref Pruning pruning)
    {
        int first = _slots[root].State == SlotState.Redirect ? _slots[root].Next : root;
        int slot = first;
        while (slot != LinePointer.None && _slots[slot].State == SlotState.Old)
        {
            if (_slots[slot].Writer == openTransaction)
            {
                PrunableAfter = openTransaction;
                break;
            }

            int next = _slots[slot].Next;
            TupleBytes -= _slots[slot].Bytes;
            pruning.Tuples++;
            if (slot != root)
            {
                _slots[slot] = default;
                UnusedSlots++;
                pruning.Unused++;
            }

            slot = next;
        }

        if (slot == LinePointer.None)
        {
            _slots[root] = new LinePointer { State = SlotState.Dead };
            pruning.Dead++;
        }
        else if (slot != first)
        {
            _slots[root] = new LinePointer { State = SlotState.Redirect, Next = (short)slot };
            pruning.Redirected++;
        }
    }

    private void DropUnusedTail()
    {
        while (Count > 0 && _slots[Count - 1].State == SlotState.Unused)
        {
            Count--;
            UnusedSlots--;
        }
    }
}
