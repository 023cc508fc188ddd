using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Works out what a flush or compaction writes: merges its inputs, drops dead tombstones, and cuts the rest into files.</summary>
internal sealed class RunWriter(LsmEngine engine)
{
    private readonly Merger _merger = new();
    private readonly long _fileSize = engine.Store.Context.Scale.Shrink(engine.Settings.FileSize);

    /// <summary>Makes the oldest memtable the job's one output, and returns how many entries were read.</summary>
    public long Flush(LsmTree tree, Compaction job)
    {
        job.Clear();
        job.IsOneFile = true;
        Cut(_merger.Sort(tree.OldestMemtable), tree, job, isLast: false);
        return tree.OldestMemtable.Count;
    }

    /// <summary>Fills in the job's outputs, and returns how many entries were read.</summary>
    public long Compact(LsmTree tree, Compaction job)
    {
        SortedKeys merged = _merger.Merge(job);
        if (tree.HasTombstones)
        {
            DropTombstones(merged, tree, job);
        }

        Cut(merged, tree, job, isLast: !tree.Policy.HasOlderData(job, job.Range));
        long entries = 0;
        foreach (SortedFile input in job.Inputs)
        {
            entries += input.Count;
        }

        return entries;
    }

    private static void DropTombstones(SortedKeys merged, LsmTree tree, Compaction job)
    {
        int kept = 0;
        for (int i = 0; i < merged.Count; i++)
        {
            (long key, Entry entry) = (merged.Keys[i], merged.Entries[i]);
            if (!entry.IsTombstone || tree.Policy.HasOlderData(job, new KeyRange(key, key)))
            {
                (merged.Keys[kept], merged.Entries[kept]) = (key, entry);
                kept++;
            }
        }

        merged.Count = kept;
    }

    private void Cut(SortedKeys merged, LsmTree tree, Compaction job, bool isLast)
    {
        bool hasFilter = engine.Settings.BloomBitsPerKey > 0 && (engine.Settings.BloomOnLastLevel || !isLast);
        var cutter = new FileCutter(merged, tree.Format, job, job.IsOneFile ? long.MaxValue : _fileSize);
        for (int first = 0; first < merged.Count;)
        {
            (int count, long valueBytes) = cutter.Next(first);
            job.Outputs.Add(engine.Files.Create(merged, first, count, tree.Format.Sizes(count, valueBytes, hasFilter)));
            first += count;
        }
    }
}
