using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Leveled;

// L0's files overlap one another, so it has rules of its own for what enters it and what leaves it.
internal sealed partial class LeveledPolicy
{
    // RocksDB's kMinFilesForIntraL0Compaction.
    private const int FewestToMergeInL0 = 4;

    // The file goes down while it meets nothing, and while its own compaction from there would not be too large.
    private int LevelForFlush(KeyRange range)
    {
        int deepest = _settings.DynamicLevels ? 0 : Math.Min(_settings.DeepestFlushLevel, _levels.Length - 1);
        if (deepest == 0 || WithOverlappingL0(range).Files > 0)
        {
            return 0;
        }

        int level = 0;
        while (level < deepest)
        {
            FileSpan next = _levels[level + 1].Overlapping(range);
            bool isCostly = level + 2 < _levels.Length && _levels[level + 2].Overlapping(range).Bytes > _maxCompaction;
            if (next.Count > 0 || isCostly || !IsFree(next, range))
            {
                break;
            }

            level++;
        }

        return level;
    }

    private bool PickL0(Compaction job) => PickSmallL0(job) || TakeL0(L0[^1].Range, job) || PickWithinL0(job);

    // The L0 files that overlap a range directly or through others, and the range that they all make.
    private (int Files, KeyRange Range) WithOverlappingL0(KeyRange range)
    {
        int files;
        KeyRange before;
        do
        {
            files = 0;
            before = range;
            foreach (Run run in L0)
            {
                if (range.Meets(run.Range))
                {
                    range = range.Union(run.Range);
                    files++;
                }
            }
        } while (range != before);

        return (files, range);
    }

    // Takes one L0 file, every one that overlaps it, and the files under them.
    private bool TakeL0(KeyRange file, Compaction job)
    {
        KeyRange range = WithOverlappingL0(file).Range;
        FileSpan below = _levels[_targets.BaseLevel].Overlapping(range);
        if (_scores.IsL0Busy || !IsFree(below, range))
        {
            return false;
        }

        foreach (Run run in L0)
        {
            job.Add(run.Overlapping(range));
        }

        AddOutputLevel(job, below);
        return true;
    }

    // Rewriting the base level for so little would cost too much, unless the oldest file can simply move there.
    private bool PickSmallL0(Compaction job)
    {
        // From RocksDB's PickSizeBasedIntraL0Compaction.
        const double LeastFanout = 10;
        if (!_settings.MergesSmallL0)
        {
            return false;
        }

        Run baseLevel = _levels[_targets.BaseLevel];
        bool isSmall = baseLevel.Bytes > 2 * Math.Max(LeastFanout, _lsm.Fanout) * Weight(0, _flushedFiles);
        int idle = 0;
        while (idle < _flushedFiles && !Runs[idle].IsBusy)
        {
            idle++;
        }

        bool canMove = baseLevel.Overlapping(L0[^1].Range).Count == 0;
        return isSmall && !canMove && idle >= Math.Max(2, _lsm.L0Trigger) && MergeNewest(job, idle);
    }

    // While the base level is busy, merging the newest files among themselves at least keeps their number down.
    private bool PickWithinL0(Compaction job)
    {
        int count = NewestWorthMerging(_flushedFiles, _maxCompaction).Count;
        return _flushedFiles >= _lsm.L0Trigger + 2 && count >= FewestToMergeInL0 && MergeNewest(job, count);
    }

    private bool MergeNewest(Compaction job, int files)
    {
        job.IsOneFile = true;
        Reserve(job, 0, files);
        return true;
    }
}
