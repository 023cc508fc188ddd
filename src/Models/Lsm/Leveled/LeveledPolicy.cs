using System.Runtime.InteropServices;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Picking;

namespace IndexSim.Models.Lsm.Leveled;

/// <summary>
/// Leveled compaction as RocksDB 8.5 does it. Each level is scored against its target, and the highest score of at
/// least 1 runs: all overlapping L0 files into the base level, or one file into the next level. A file that overlaps
/// nothing is moved.
/// </summary>
internal sealed class LeveledPolicy : CompactionPolicy
{
    // RocksDB's kMinFilesForIntraL0Compaction.
    private const int FewestToMergeInL0 = 4;

    // RocksDB's default for max_compaction_bytes, in files.
    private const double UsualFilesInCompaction = 25;

    // A coarse miniature only enlarges the files of a level that still keeps this many. Assumed.
    private const int FewestFiles = 8;

    private readonly LsmSettings _lsm;
    private readonly LeveledSettings _settings;
    private readonly LevelTargets _targets;
    private readonly LevelScores _scores;
    private readonly ScaledBytes _maxCompaction;

    // L0's files are each a run at the front of Runs, so the first of these levels stays empty.
    private readonly Run[] _levels;
    private readonly PickQueue[] _queues;
    private readonly List<Compaction> _running = [];
    private int _flushedFiles;

    public LeveledPolicy(LeveledSettings settings, CompactionContext context)
    {
        _lsm = context.Lsm;
        _settings = settings;
        _levels = [.. Enumerable.Range(0, settings.Levels).Select(level => new Run { Level = level })];
        _targets = new LevelTargets(settings, context);
        _scores = new LevelScores(_levels, _targets, settings, _lsm.L0Trigger);

        double filesInCompaction = (double?)settings.MaxCompactionSize / _lsm.FileSize ?? UsualFilesInCompaction;
        _maxCompaction = (filesInCompaction * context.Miniature.FileSize).Truncate();

        FilePickerSettings picker = settings.Picker;
        NeedsAges = picker.NeedsAges;
        _queues = [.. _levels.Zip(_levels.Skip(1), (level, below) => new PickQueue(level, below, picker.Create()))];
    }

    public override int FlushedFiles => _flushedFiles;

    public override int FlushesPerMerge => _lsm.L0Trigger;

    internal override bool NeedsAges { get; }

    private protected override int FullMergeLevel => Math.Max(Runs[^1].Level, _targets.BaseLevel);

    private Span<Run> L0 => CollectionsMarshal.AsSpan(RunList)[.._flushedFiles];

    internal override int DepthOf(Compaction job) => DepthOf(job.OutputLevel);

    internal override int DepthOf(Run run) => DepthOf(run.Level);

    internal override ScaledBytes RunBytesAt(Compaction job) => _levels[job.OutputLevel].Bytes;

    internal override bool HasOlderData(Compaction job, KeyRange range)
    {
        if (job.OutputLevel == 0)
        {
            return true;
        }

        for (int i = RunList.Count - 1; i >= 0 && RunList[i].Level > job.OutputLevel; i--)
        {
            Run run = RunList[i];
            int place = run.Find(range.Low);
            if (place < run.Count && run.File(place).Range.Low <= range.High)
            {
                return true;
            }
        }

        return false;
    }

    protected override void Pick(Compaction job)
    {
        _scores.Update(L0);
        bool isL0Waiting = false;
        while (_scores.TryTakeHighest(out int level))
        {
            // More work on the base level would keep L0 waiting for it longer.
            if (isL0Waiting && level == _targets.BaseLevel)
            {
                continue;
            }

            bool isPicked = level == 0 ? PickL0(job) || PickWithinL0(job) : PickFile(level, job);
            if (isPicked)
            {
                _running.Add(job);
                CountBusy(job, sign: 1);
                return;
            }

            isL0Waiting |= level == 0;
        }
    }

    protected override void Reassess()
    {
        RunList.RemoveAll(static run => run.Level > 0);
        _flushedFiles = RunList.Count;
        foreach (Run level in _levels)
        {
            if (level.Count > 0)
            {
                RunList.Add(level);
            }
        }

        _targets.Update(_levels);
        Debt = _scores.EstimateDebt(L0);
    }

    private protected override void Install(Compaction job)
    {
        if (_running.Remove(job))
        {
            CountBusy(job, sign: -1);
        }

        if (job.OutputLevel == 0)
        {
            base.Install(job);
            return;
        }

        int first = 0;
        foreach ((Run source, int end) in job.Sources)
        {
            if (source.Level == 0)
            {
                RemoveRun(source);
            }
            else if (source.Level != job.OutputLevel)
            {
                // One by one, because another job may have put a file between two of them.
                for (; first < end; first++)
                {
                    Replace(source, job.Inputs[first].Range, []);
                }
            }

            first = end;
        }

        Replace(_levels[job.OutputLevel], job.Range, CollectionsMarshal.AsSpan(job.Outputs));
    }

    private int DepthOf(int level) => level == 0 ? 0 : level - _targets.BaseLevel + 1;

    private void Replace(Run level, KeyRange range, ReadOnlySpan<SortedFile> files)
    {
        FileSpan old = level.Overlapping(range);
        for (int i = old.First; i < old.End; i++)
        {
            level.File(i).Stamp++;
        }

        level.Replace(old, files);
        _queues[level.Level - 1].Refresh(range);
        if (level.Level < _queues.Length)
        {
            _queues[level.Level].Refresh(range);
        }
    }

    private void CountBusy(Compaction job, int sign)
    {
        int first = 0;
        foreach ((Run source, int end) in job.Sources)
        {
            for (; first < end; first++)
            {
                _scores.AddBusy(source.Level, sign * job.Inputs[first].Bytes);
            }
        }
    }

    // Takes the oldest L0 file, every one that overlaps it directly or through others, and the files under them.
    private bool PickL0(Compaction job)
    {
        KeyRange range = L0[^1].Range;
        KeyRange before;
        do
        {
            before = range;
            foreach (Run run in L0)
            {
                if (range.Meets(run.Range))
                {
                    range = range.Union(run.Range);
                }
            }
        } while (range != before);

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

    // While the base level is busy, merging the newest files among themselves at least keeps their number down.
    private bool PickWithinL0(Compaction job)
    {
        int count = 0;
        ScaledBytes bytes = ScaledBytes.Zero;
        ScaledBytes costPerFileSaved = ScaledBytes.Unlimited;
        while (count < _flushedFiles && !Runs[count].IsBusy)
        {
            bytes += Runs[count].Bytes;
            if (count > 0 && (bytes / count > costPerFileSaved || bytes > _maxCompaction))
            {
                break;
            }

            costPerFileSaved = bytes / count;
            count++;
        }

        if (_flushedFiles < _lsm.L0Trigger + 2 || count < FewestToMergeInL0)
        {
            return false;
        }

        job.IsOneFile = true;
        Reserve(job, 0, count);
        return true;
    }

    private bool PickFile(int level, Compaction job)
    {
        Run upper = _levels[level];
        Run lower = _levels[level + 1];
        SortedFile? file;
        do
        {
            file = _queues[level].Next();
        } while (file is not null && (file.IsBusy || !IsFree(lower.Overlapping(file.Range), file.Range)));

        _queues[level].Rewind(file);
        if (file is null)
        {
            return false;
        }

        FileSpan below = lower.Overlapping(file.Range);
        FileSpan widened = WithNeighbours(upper, file, below);
        bool canWiden = !widened.IsAnyBusy && IsFree(below, widened.Range);
        job.Add(canWiden ? widened : upper.Overlapping(file.Range));
        AddOutputLevel(job, below);
        return true;
    }

    // Neighbours come along if they add nothing to what is rewritten below: all that touch its range, or else those
    // that lie inside it.
    private static FileSpan WithNeighbours(Run level, SortedFile file, FileSpan below)
    {
        KeyRange range = file.Range.Union(below.Range);
        FileSpan touching = level.Overlapping(range);
        if (below.Run.Overlapping(touching.Range) == below)
        {
            return touching;
        }

        int first = touching.Range.Low < range.Low ? touching.First + 1 : touching.First;
        int end = touching.Range.High > range.High ? touching.End - 1 : touching.End;
        return new FileSpan(level, first, end);
    }

    private bool IsFree(FileSpan output, KeyRange range)
    {
        bool isFree = !output.IsAnyBusy;
        foreach (Compaction other in _running)
        {
            isFree &= other.OutputLevel != output.Run.Level || !other.Range.Meets(range.Union(output.Range));
        }

        return isFree;
    }

    private void AddOutputLevel(Compaction job, FileSpan below)
    {
        job.Add(below);
        job.OutputLevel = below.Run.Level;
        job.AlignsFiles = _settings.AlignFiles;
        job.MaxOverlap = _maxCompaction;
        job.FileSize = (_targets[job.OutputLevel] / FewestFiles).Truncate();
        for (int level = job.OutputLevel + 1; level < _levels.Length && job.Grandparents.Count == 0; level++)
        {
            job.Grandparents = _levels[level].Overlapping(job.Range);
        }

        job.IsMove = CanMove(job);
    }

    private bool CanMove(Compaction job)
    {
        if (job.Sources.Count > 1 || job.InputBytes + job.Grandparents.Bytes > _maxCompaction)
        {
            return false;
        }

        // A file that has to change its codec is rewritten, even if it overlaps nothing.
        Codec codec = _lsm.CodecAt(DepthOf(job), isLast: !HasOlderData(job, job.Range));
        return job.Inputs[0].Sizes.Codec == codec;
    }
}
