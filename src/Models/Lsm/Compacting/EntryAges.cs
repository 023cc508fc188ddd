using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// Stands in for sequence numbers, for the pickers that go by age. An entry's time is the number of its flush, plus the
/// share of that memtable which was written before it. Flush numbers alone would leave most of a level's files tied.
/// </summary>
internal sealed class EntryAges
{
    private double[] _times = [];

    public void FollowFlush(Memtable memtable, long flush, SortedKeys merged)
    {
        Arrays.Reserve(ref _times, merged.Count);
        for (int i = 0; i < memtable.Count; i++)
        {
            int place = merged.LowerBound(memtable.Keys[i]);
            if (merged.HasAt(place, memtable.Keys[i]))
            {
                _times[place] = flush + ((double)i / memtable.Count);
            }
        }
    }

    /// <summary>With nothing older below them, RocksDB sets the entries' numbers to 0.</summary>
    public void FollowCompaction(Compaction job, SortedKeys merged, bool isLast)
    {
        Arrays.Reserve(ref _times, merged.Count);
        Array.Clear(_times, 0, merged.Count);
        if (isLast)
        {
            return;
        }

        foreach (SortedFile input in job.Inputs)
        {
            int place = merged.LowerBound(input.Range.Low);
            for (int i = 0; i < input.Count; i++)
            {
                while (place < merged.Count && merged.Keys[place] < input.Keys[i])
                {
                    place++;
                }

                if (merged.HasAt(place, input.Keys[i]))
                {
                    _times[place] = Math.Max(_times[place], input.Times[i]);
                }
            }
        }
    }

    /// <summary>Gives a file the times of its entries, which start at a place in what was merged.</summary>
    public void Stamp(SortedFile file, int first) => file.SetTimes(_times.AsSpan(first, file.Count));
}
