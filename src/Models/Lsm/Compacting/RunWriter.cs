using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// Works out what a flush or compaction writes: merges its inputs, drops dead tombstones, and cuts the rest into files.
/// </summary>
internal sealed class RunWriter(FileStock files)
{
    private readonly Merger _merger = new();
    private readonly EntryAges _ages = new();
    private long _flushes;

    /// <summary>Makes the oldest memtable the job's one output, and returns how many entries were read.</summary>
    public long Flush(LsmTree tree, Compaction job)
    {
        job.Clear();
        job.IsOneFile = true;
        _flushes++;
        SortedKeys sorted = _merger.Sort(tree.OldestMemtable);
        if (tree.Policy.NeedsAges)
        {
            _ages.FollowFlush(tree.OldestMemtable, _flushes, sorted);
        }

        Write(sorted, tree, job, isLast: false);
        return tree.OldestMemtable.Count;
    }

    /// <summary>Fills in the job's outputs, and returns how many entries were read.</summary>
    public long Compact(LsmTree tree, Compaction job)
    {
        long entries = 0;
        foreach (SortedFile input in job.Inputs)
        {
            entries += input.Count;
            job.Io.Reads.Add(new Transfer(input.File, input.Sizes.Total, input.Sizes.RawData, input.Sizes.Codec));
        }

        job.Grandparents.PrefetchFiles();
        SortedKeys merged = _merger.Merge(job);
        if (tree.HasTombstones)
        {
            DropTombstones(merged, tree, job);
        }

        bool isLast = !tree.Policy.HasOlderData(job, job.Range);
        if (tree.Policy.NeedsAges)
        {
            _ages.FollowCompaction(job, merged, isLast);
        }

        Write(merged, tree, job, isLast);
        return entries;
    }

    private static void DropTombstones(SortedKeys merged, LsmTree tree, Compaction job)
    {
        int kept = 0;
        for (int i = 0; i < merged.Count; i++)
        {
            long key = merged.Keys[i];
            Entry entry = merged.Entries[i];
            if (!entry.IsTombstone || IsTombstoneNeeded(tree, job, key, entry))
            {
                merged.Keys[kept] = key;
                merged.Entries[kept] = entry;
                kept++;
            }
        }

        merged.Count = kept;
    }

    private static bool IsTombstoneNeeded(LsmTree tree, Compaction job, long key, Entry tombstone)
    {
        if (!tree.Policy.HasOlderData(job, new KeyRange(key, key)))
        {
            return false;
        }

        bool cancelsItsPut = tombstone.Tag == LsmTree.SingleDeleteTag && HoldsPut(job, key);
        return !cancelsItsPut;
    }

    // A key that is put only once has no older version, so its tombstone can go as soon as the two meet.
    private static bool HoldsPut(Compaction job, long key)
    {
        foreach ((Run run, _) in job.Sources)
        {
            if (
                run.Find(key) is var piece
                && piece < run.Count
                && run[piece].LowerBound(key) is var place
                && run[piece].HasAt(place, key)
                && !run[piece].Entries[place].IsTombstone
            )
            {
                return true;
            }
        }

        return false;
    }

    private void Write(SortedKeys merged, LsmTree tree, Compaction job, bool isLast)
    {
        tree.Blobs?.Extract(merged, job);
        double filterBits = FilterBits.For(tree, job, isLast);
        Encoding encoding = tree.Format.Encode(tree.Policy.CodecFor(job, tree.Format.Codecs), isLast);

        LsmMiniature miniature = tree.Miniature;
        ScaledBytes target = job.IsOneFile
            ? ScaledBytes.Unlimited
            : miniature.FileSizeFor(job.FileSize, job.FileGrowth);
        ScaledBytes chanceGap = miniature.ChanceGap(job.InputBytes, merged.Count);
        var cutter = new FileCutter(merged, encoding, job, target, chanceGap);
        Cause cause = job.IsFlush ? Cause.Flush : Cause.Compaction;
        int filterLevel = job.IsFlush ? -1 : job.OutputLevel;
        FileKind kind = tree.Policy.KindFor(job);
        int first = 0;
        while (first < merged.Count)
        {
            (int count, long valueBytes) = cutter.Next(first);
            (long filter, double bits) = tree.Filters.For(merged, first..(first + count), filterBits, filterLevel);
            FileSizes sizes = DataSizes(tree, job, count, valueBytes, encoding) with
            {
                Filter = filter,
                FilterBits = bits,
            };
            double realFiles = job.IsOneFile
                ? 1
                : miniature.RealFilesIn(new ScaledBytes(sizes.Data), target, job.FileGrowth);
            SortedFile file = files.Create(merged, first, count, sizes, realFiles, kind);
            if (tree.Policy.NeedsAges)
            {
                _ages.Stamp(file, first);
            }

            file.Surplus = tree.HasTombstones && tree.Settings.WeighsDeletes ? tree.Format.SurplusOf(file) : default;
            job.Outputs.Add(file);
            job.Io.Writes.Add(new Transfer(file.File, sizes.Total, sizes.RawData, encoding.Codec, cause));
            first += count;
        }
    }

    // Old versions take their room in a flushed file, though no read or merge has to see them.
    private static FileSizes DataSizes(LsmTree tree, Compaction job, int count, long valueBytes, Encoding encoding)
    {
        if (job.IsFlush && tree.FlushesOldVersions && tree.Blobs is null)
        {
            count = tree.OldestMemtable.Count;
            valueBytes = tree.OldestMemtable.ValueBytes;
        }

        return tree.Format.Sizes(count, valueBytes, encoding);
    }
}
