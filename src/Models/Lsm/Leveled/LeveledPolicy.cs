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
internal sealed partial class LeveledPolicy : CompactionPolicy
{
    // A coarse miniature only enlarges the files of a level that still keeps this many. Assumed.
    private const int FewestFiles = 8;

    private readonly LsmSettings _lsm;
    private readonly LeveledSettings _settings;
    private readonly BlockCodecs _codecs;
    private readonly LevelTargets _targets;
    private readonly LevelScores _scores;
    private readonly ScaledBytes _maxCompaction;

    // L0's files are each a run at the front of Runs, so the first of these levels stays empty.
    private readonly Run[] _levels;
    private readonly PickQueue[] _queues;
    private readonly LevelSweep? _sweep;
    private readonly List<Compaction> _running = [];
    private int _flushedFiles;

    public LeveledPolicy(LeveledSettings settings, CompactionContext context)
    {
        _lsm = context.Lsm;
        _settings = settings;
        _codecs = context.Codecs;
        Seeks = settings.SeekCompaction ? new SeekCompaction(context.Miniature) : null;
        _levels = [.. Enumerable.Range(0, settings.LevelCount).Select(level => new Run { Level = level })];
        _targets = new LevelTargets(settings, context);
        _scores = new LevelScores(_levels, _targets, settings, _lsm.L0Trigger);

        double filesInCompaction = (double?)settings.MaxCompactionSize / _lsm.FileSize ?? Compaction.UsualFiles;
        _maxCompaction = (filesInCompaction * context.Miniature.FileSize).Truncate();

        FilePickerSettings picker = settings.Picker;
        NeedsAges = picker.NeedsAges;
        _sweep =
            settings.SweepsExcess && picker is RoundRobinPicker ? new LevelSweep(_levels.Length, _maxCompaction) : null;
        _queues = [.. _levels.Zip(_levels.Skip(1), (level, below) => new PickQueue(level, below, picker.Create()))];
    }

    public override int FlushedFiles => _flushedFiles;

    public override int FlushesPerMerge => _lsm.L0Trigger;

    internal override bool NeedsAges { get; }

    private protected override int FullMergeLevel => Math.Max(Runs[^1].Level, _targets.BaseLevel);

    private Span<Run> L0 => CollectionsMarshal.AsSpan(RunList)[.._flushedFiles];

    internal override bool CanBeShared(Compaction job) => job.Sources[0].Run.Level == 0 && job.OutputLevel > 0;

    internal override int DepthOf(Compaction job) => DepthOf(job.OutputLevel);

    internal override int DepthOf(Run run) => DepthOf(run.Level);

    internal override ScaledBytes RunBytesAt(Compaction job) => _levels[job.OutputLevel].Bytes;

    internal override bool IsLastLevel(Compaction job) => job.OutputLevel >= Math.Max(1, Runs[^1].Level);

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

            bool isPicked = level == 0 ? PickL0(job) : PickFile(level, job);
            if (isPicked)
            {
                Start(job);
                return;
            }

            isL0Waiting |= level == 0;
        }

        if (Seeks?.Due is ({ } run, { } file) && (run.Level == 0 ? TakeL0(file.Range, job) : TakeFile(run, file, job)))
        {
            Start(job);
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

    private protected override int RunsBelow(Compaction job)
    {
        int below = 0;
        foreach (Run run in RunList)
        {
            below += run.Level > job.OutputLevel ? 1 : 0;
        }

        return job.OutputLevel == 0 ? int.MaxValue : below;
    }

    private protected override void InstallFlush(Compaction job)
    {
        int level = job.Outputs.Count == 0 ? 0 : LevelForFlush(job.Outputs[0].Range);
        if (level == 0)
        {
            base.InstallFlush(job);
            return;
        }

        job.OutputLevel = level;
        Replace(_levels[level], job.Outputs[0].Range, CollectionsMarshal.AsSpan(job.Outputs));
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

    private void Start(Compaction job)
    {
        _running.Add(job);
        CountBusy(job, sign: 1);
    }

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
                _scores.AddBusy(source.Level, sign * job.Inputs[first].Weight);
            }
        }
    }

    private bool PickFile(int level, Compaction job) =>
        _sweep is null ? PickBest(level, job) : Sweep(_sweep, level, job);

    private bool Sweep(LevelSweep sweep, int level, Compaction job)
    {
        Run upper = _levels[level];
        FileSpan taken = sweep.Next(upper, _levels[level + 1], _scores.ExcessOf(level));
        FileSpan below = _levels[level + 1].Overlapping(taken.Range);
        if (taken.IsAnyBusy || !IsFree(below, taken.Range))
        {
            return false;
        }

        // Only the neighbours ahead of the cursor come along.
        FileSpan widened = taken with { End = WithNeighbours(upper, taken.Range, below).End };
        taken = !widened.IsAnyBusy && IsFree(below, widened.Range) ? widened : taken;
        sweep.Pass(taken);
        job.Add(taken);
        AddOutputLevel(job, below);
        return true;
    }

    private bool PickBest(int level, Compaction job)
    {
        SortedFile? file;
        do
        {
            file = _queues[level].Next();
        } while (file is not null && !TakeFile(_levels[level], file, job));

        _queues[level].Rewind(file);
        return file is not null;
    }

    private bool TakeFile(Run upper, SortedFile file, Compaction job)
    {
        FileSpan below = _levels[upper.Level + 1].Overlapping(file.Range);
        if (file.IsBusy || !IsFree(below, file.Range))
        {
            return false;
        }

        FileSpan widened = WithNeighbours(upper, file.Range, below);
        bool canWiden = !widened.IsAnyBusy && IsFree(below, widened.Range);
        job.Add(canWiden ? widened : upper.Overlapping(file.Range));
        AddOutputLevel(job, below);
        return true;
    }

    // Neighbours come along if they add nothing to what is rewritten below: all that touch its range, or else those
    // that lie inside it.
    private static FileSpan WithNeighbours(Run level, KeyRange taken, FileSpan below)
    {
        KeyRange range = taken.Union(below.Range);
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
        job.SplitKey = _sweep?.CursorOf(job.OutputLevel);
        job.FileSize = (_targets[job.OutputLevel] / FewestFiles).Truncate();
        job.FileGrowth = FileGrowthAt(job.OutputLevel);
        for (int level = job.OutputLevel + 1; level < _levels.Length && job.Grandparents.Count == 0; level++)
        {
            job.Grandparents = _levels[level].Overlapping(job.Range);
        }

        job.IsMove = CanMove(job);
    }

    // With dynamic targets RocksDB counts from the base level as if it were L0, so its files grow one level later.
    private double FileGrowthAt(int level)
    {
        int steps = level - (_settings.DynamicLevels ? _targets.BaseLevel : 0) - 1;
        return Math.Pow(_settings.FileSizeMultiplier, Math.Max(0, steps));
    }

    private bool CanMove(Compaction job)
    {
        if (job.Sources.Count > 1 || job.InputBytes + job.Grandparents.Bytes > _maxCompaction)
        {
            return false;
        }

        // A file that has to change its codec or its device is rewritten, even if it overlaps nothing.
        return job.Inputs[0].Sizes.Codec == CodecFor(job, _codecs) && StaysOnDevice(job);
    }
}
