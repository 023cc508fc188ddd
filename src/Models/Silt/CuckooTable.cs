using System.Runtime.CompilerServices;
using IndexSim.Core;

namespace IndexSim.Models.Silt;

/// <summary>
/// A key with the parts of its hash that the stores use. A tag is never 0, which marks an empty slot.
/// </summary>
internal readonly record struct HashedKey(long Key, ulong Bits, int Tag)
{
    public static HashedKey Of(long key, int tagBits)
    {
        ulong bits = Hash.Mix((ulong)key);
        return new(key, bits, 1 + (int)Hash.Below(Hash.Mix(bits), 1L << tagBits));
    }
}

/// <summary>What a slot stands for. Only its tag, and in a log store its offset, would be in memory.</summary>
internal record struct SlotRecord(long Key, Entry Entry, long Offset);

/// <summary>
/// Partial-key cuckoo hashing: a key has two buckets of four slots, and the other bucket follows from the tag, so an
/// entry moves without its key being read. In the paper the tag is the other bucket's number, which fixes the table's
/// size. Here the two numbers add up to a hash of the tag, so a table of any size has the same rate of false matches.
/// </summary>
internal sealed class CuckooTable
{
    public const int Ways = 4;

    // The paper's limit.
    private const int MostDisplacements = 128;

    private int[] _tags = [];
    private SlotRecord[] _records = [];
    private int _buckets;

    /// <summary>Of the simulator's own memory.</summary>
    public static int BytesPerSlot => sizeof(int) + Unsafe.SizeOf<SlotRecord>();

    public int Slots => _buckets * Ways;

    public int Count { get; private set; }

    public ref SlotRecord this[int slot] => ref _records[slot];

    public bool IsUsed(int slot) => _tags[slot] != 0;

    public void Reset(long slots)
    {
        _buckets = (int)((slots + (Ways / 2)) / Ways);
        Count = 0;
        Arrays.Reserve(ref _tags, Slots);
        Arrays.Reserve(ref _records, Slots);
        Array.Clear(_tags);
    }

    /// <summary>
    /// Fills <paramref name="slots"/> with those whose tag is the key's, and returns how many there are.
    /// </summary>
    public int Match(HashedKey key, Span<int> slots)
    {
        int first = (int)Hash.Below(key.Bits, _buckets);
        int second = Other(first, key.Tag);
        int found = 0;
        int ways = first == second ? Ways : 2 * Ways;
        for (int way = 0; way < ways; way++)
        {
            int slot = way < Ways ? (first * Ways) + way : (second * Ways) + way - Ways;
            if (_tags[slot] == key.Tag)
            {
                slots[found] = slot;
                found++;
            }
        }

        return found;
    }

    /// <summary>Returns false, with every entry back where it was, if no slot can be freed.</summary>
    public bool TryAdd(HashedKey key, SlotRecord record)
    {
        int tag = key.Tag;
        int bucket = (int)Hash.Below(key.Bits, _buckets);
        if (TryPlace(bucket, tag, record))
        {
            return true;
        }

        Span<int> path = stackalloc int[MostDisplacements];
        for (int move = 0; move < MostDisplacements; move++)
        {
            bucket = Other(bucket, tag);
            if (TryPlace(bucket, tag, record))
            {
                return true;
            }

            path[move] = (bucket * Ways) + (int)Hash.Below(Hash.Mix(key.Key, move), Ways);
            Swap(path[move], ref tag, ref record);
        }

        for (int move = MostDisplacements - 1; move >= 0; move--)
        {
            Swap(path[move], ref tag, ref record);
        }

        return false;
    }

    private int Other(int bucket, int tag)
    {
        int other = (int)Hash.Below(Hash.Mix((ulong)tag), _buckets) - bucket;
        return other < 0 ? other + _buckets : other;
    }

    private bool TryPlace(int bucket, int tag, SlotRecord record)
    {
        int slot = Array.IndexOf(_tags, 0, bucket * Ways, Ways);
        if (slot < 0)
        {
            return false;
        }

        _tags[slot] = tag;
        _records[slot] = record;
        Count++;
        return true;
    }

    private void Swap(int slot, ref int tag, ref SlotRecord record)
    {
        (_tags[slot], tag) = (tag, _tags[slot]);
        (_records[slot], record) = (record, _records[slot]);
    }
}
