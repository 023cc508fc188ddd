using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Works out what a flush or compaction writes: merges its inputs, drops dead tombstones, and cuts the rest into files.
/// </summary>
internal sealed class RunWriter(LsmEngine engine)
{
    private readonly Merger _merger = new();
    private readonly long _fileSize = engine.Settings.FileSizeAt(engine.Store.Context.Scale);
    private readonly long _shrunkSize = engine.Store.Context.Scale.Shrink(engine.Settings.FileSize);
    private long _flushes;

    /// <summary>Makes the oldest memtable the job's one output, and returns how many entries were read.</summary>
    public long Flush(LsmTree tree, Compaction job)
    {
        job.Clear();
        job.IsOneFile = true;
        _flushes++;
        Write(_merger.Sort(tree.OldestMemtable), tree, job, isLast: false);
        return tree.OldestMemtable.Count;
    }

    /// <summary>Fills in the job's outputs, and returns how many entries were read.</summary>
    public long Compact(LsmTree tree, Compaction job)
    {
        long entries = 0;
        foreach (SortedFile input in job.Inputs)
        {
            entries += input.Count;
            job.Io.Reads.Add(new Transfer(input.File, input.Bytes, input.Sizes.RawData, input.Sizes.Codec));
        }

        SortedKeys merged = _merger.Merge(job);
        if (tree.HasTombstones)
        {
            DropTombstones(merged, tree, job);
        }

        Write(merged, tree, job, isLast: !tree.Policy.HasOlderData(job, job.Range));
        return entries;
    }

    private static void DropTombstones(SortedKeys merged, LsmTree tree, Compaction job)
    {
        int kept = 0;
        for (int i = 0; i < merged.Count; i++)
        {
            long key = merged.Keys[i];
            Entry entry = merged.Entries[i];
            if (
                !entry.IsTombstone
                || (
                    tree.Policy.HasOlderData(job, new KeyRange(key, key))
                    && !(entry.Tag == LsmTree.SingleDeleteTag && HoldsPut(job, key))
                )
            )
            {
                merged.Keys[kept] = key;
                merged.Entries[kept] = entry;
                kept++;
            }
        }

        merged.Count = kept;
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
        LsmSettings settings = engine.Settings;
        tree.Blobs?.Extract(merged, job);
        double filterBits =
            isLast && !settings.BloomOnLastLevel ? 0
            : settings.Monkey ? MonkeyBits(tree, job)
            : settings.BloomBitsPerKey;
        Codec codec = settings.CodecAt(tree.Policy.DepthOf(job), isLast);
        long fileSize = Math.Clamp(job.FileSize ?? _fileSize, _shrunkSize, _fileSize);
        var cutter = new FileCutter(
            merged,
            tree.Format,
            codec,
            job,
            job.IsOneFile ? long.MaxValue : fileSize,
            ChanceGap(merged, job)
        );
        for (int first = 0; first < merged.Count; )
        {
            (int count, long valueBytes) = cutter.Next(first);
            FileSizes sizes = tree.Format.Sizes(count, valueBytes, codec, filterBits);
            SortedFile file = engine.Files.Create(
                merged,
                first,
                count,
                sizes,
                job.IsOneFile || fileSize == _shrunkSize ? 1 : Math.Max(1, (double)sizes.Data / _shrunkSize)
            );
            file.Flushes =
                job.IsFlush ? new KeyRange(_flushes, _flushes)
                : tree.Policy.NeedsAges ? FlushesIn(job, file.Range)
                : default;
            job.Outputs.Add(file);
            job.Io.Writes.Add(
                new Transfer(
                    file.File,
                    file.Bytes,
                    file.Sizes.RawData,
                    codec,
                    job.IsFlush ? Cause.Flush : Cause.Compaction
                )
            );
            first += count;
        }
    }

    // A miniature's few keys leave gaps by chance, which the many real keys would fill. Files cut at those would be
    // tiny, and would move down unmerged. Between two random keys lie a fanout of entries of the level below, and
    // twenty times that once in e^20.
    private double ChanceGap(SortedKeys merged, Compaction job) =>
        engine.Store.Context.Scale == Scale.Full
            ? 0
            : 20 * engine.Settings.Fanout * job.InputBytes / Math.Max(1, merged.Count);

    // Wasted reads are fewest when each run's false positive rate is in proportion to its size (Dayan, Athanassoulis
    // and Idreos, 2017). Taking away the entropy of the runs' shares keeps the mean at bloomBitsPerKey.
    private double MonkeyBits(LsmTree tree, Compaction job)
    {
        const double Most = 32;
        const double Step = 0.125;
        double output = job.IsFlush ? tree.OldestMemtable.Bytes : job.InputBytes;
        double own = Math.Max(output, tree.Policy.RunBytesAt(job));
        double total = job.IsFlush ? output : 0;
        double entropy = 0;
        foreach (Run run in tree.Policy.Runs)
        {
            total += run.Bytes;
        }

        foreach (Run run in tree.Policy.Runs)
        {
            entropy += run.Bytes / total * Math.Log(total / run.Bytes);
        }

        double bits =
            engine.Settings.BloomBitsPerKey + ((Math.Log(total / own) - entropy) / (Math.Log(2) * Math.Log(2)));
        return engine.Settings.BloomBitsPerKey == 0 ? 0 : Math.Round(Math.Clamp(bits, 0, Most) / Step) * Step;
    }

    // Entries carry no sequence numbers, so a file is taken to be as old and as new as the inputs that it overlaps.
    private static KeyRange FlushesIn(Compaction job, KeyRange range)
    {
        KeyRange flushes = KeyRange.Empty;
        foreach (SortedFile input in job.Inputs)
        {
            flushes = input.Range.Meets(range) ? flushes.Union(input.Flushes) : flushes;
        }

        return flushes;
    }
}
