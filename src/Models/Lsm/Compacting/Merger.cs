using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// Sorts memtables and merges runs, keeping each key's newest entry. The result is valid until the next call.
/// </summary>
internal sealed class Merger
{
    private readonly RadixSort _sort = new();
    private SortedKeys _result = new(0);
    private SortedKeys _scratch = new(0);

    /// <summary>A SingleDelete and the put before it both go.</summary>
    public SortedKeys Sort(Memtable memtable)
    {
        SortedKeys sorted = _sort.Sort(memtable.Keys, memtable.Entries);
        Span<long> keys = sorted.Keys.AsSpan(0, sorted.Count);
        Span<Entry> entries = sorted.Entries;
        int kept = 0;
        for (int i = 0; i < keys.Length; i++)
        {
            int first = i;
            while (i + 1 < keys.Length && keys[i + 1] == keys[first])
            {
                i++;
            }

            bool cancels =
                entries[i] is { IsTombstone: true, Tag: LsmTree.SingleDeleteTag } && !entries[first].IsTombstone;
            keys[kept] = keys[i];
            entries[kept] = entries[i];
            kept += cancels ? 0 : 1;
        }

        sorted.Count = kept;
        return sorted;
    }

    /// <summary>
    /// Merges the runs in one by one. The newest are the smallest, so the largest is passed over only once.
    /// </summary>
    public SortedKeys Merge(Compaction job)
    {
        _result.Count = 0;
        int first = 0;
        foreach ((_, int end) in job.Sources)
        {
            Add(CollectionsMarshal.AsSpan(job.Inputs)[first..end]);
            first = end;
        }

        return _result;
    }

    private void Add(ReadOnlySpan<SortedFile> older)
    {
        SortedKeys newer = _result;
        SortedKeys merged = _scratch;
        int total = newer.Count;
        foreach (SortedFile file in older)
        {
            total += file.Count;
        }

        merged.Count = 0;
        merged.Reserve(total);
        int taken = 0;
        foreach (SortedFile file in older)
        {
            taken = MergeFile(newer, taken, file, merged);
        }

        merged.Append(newer, taken, newer.Count - taken);
        _result = merged;
        _scratch = newer;
    }

    // Merges until the file is used up, and returns how far into the newer keys that took. It selects with masks,
    // because which side comes next cannot be predicted.
    private static int MergeFile(SortedKeys newer, int a, SortedKeys older, SortedKeys merged)
    {
        ReadOnlySpan<long> aKeys = newer.Keys.AsSpan(0, newer.Count);
        ReadOnlySpan<long> bKeys = older.Keys.AsSpan(0, older.Count);
        ReadOnlySpan<long> aEntries = MemoryMarshal.Cast<Entry, long>(newer.Entries);
        ReadOnlySpan<long> bEntries = MemoryMarshal.Cast<Entry, long>(older.Entries);
        Span<long> keys = merged.Keys;
        Span<long> entries = MemoryMarshal.Cast<Entry, long>(merged.Entries.AsSpan());
        int b = 0;
        int count = merged.Count;
        while (a < aKeys.Length && b < bKeys.Length)
        {
            long difference = bKeys[b] - aKeys[a];
            long takeOlder = difference >> 63;
            keys[count] = aKeys[a] + (difference & takeOlder);
            entries[count++] = (aEntries[a] & ~takeOlder) | (bEntries[b] & takeOlder);
            a += 1 + (int)takeOlder;
            b -= (int)((difference - 1) >> 63);
        }

        merged.Count = count;
        merged.Append(older, b, older.Count - b);
        return a;
    }
}
