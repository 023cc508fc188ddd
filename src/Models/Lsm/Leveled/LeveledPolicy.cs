using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Leveled compaction as RocksDB 8.5 does it. Each level is scored against its target, and the highest score of at
/// least 1 runs: all overlapping L0 files into the base level, or one file into the next level. A file that overlaps
/// nothing is moved.
/// </summary>
internal sealed class LeveledPolicy : CompactionPolicy
{
    // With dynamic targets, scores above 1 are multiplied by this, which leaves room to rank them without falling below
    // 1.
    private const double ScoreScale = 10;

    private const int FewestToMergeInL0 = 4;

    // A coarse miniature only enlarges the files of a level that still keeps this many.
    private const int FewestFiles = 8;

    private readonly LsmSettings _lsm;
    private readonly LeveledSettings _settings;
    private readonly LevelTargets _targets;
    private readonly long _maxCompaction;

    // L0's files are each a run at the front of Runs, so the first of these levels stays empty.
    private readonly Run[] _levels;
    private readonly PickQueue[] _queues;
    private readonly double[] _scores;
    private readonly long[] _busyBytes;
    private readonly List<Compaction> _running = [];
    private int _flushedFiles;

    public LeveledPolicy(LsmSettings lsm, LeveledSettings settings, Scale scale)
    {
        _lsm = lsm;
        _settings = settings;
        _targets = new LevelTargets(settings, lsm.Fanout, scale);
        _maxCompaction = (long)(((double?)settings.MaxCompactionSize / lsm.FileSize ?? 25) * lsm.FileSizeAt(scale));
        _levels = [.. Enumerable.Range(0, settings.Levels).Select(level => new Run { Level = level })];
        _queues =
        [
            .. _levels.Zip(_levels.Skip(1), (level, below) => new PickQueue(level, below, settings.FilePriority)),
        ];
        _scores = new double[settings.Levels - 1];
        _busyBytes = new long[settings.Levels];
    }

    public override int FlushedFiles => _flushedFiles;

    public override int FlushesPerMerge => _lsm.L0Trigger;

    protected override int FullMergeLevel => Math.Max(Runs[^1].Level, _targets.BaseLevel);

    public override bool NeedsAges => _settings.FilePriority is FilePriority.Oldest or FilePriority.Coldest;

    public override int DepthOf(Compaction job) => job.OutputLevel == 0 ? 0 : job.OutputLevel - _targets.BaseLevel + 1;

    public override int DepthOf(Run run) => run.Level == 0 ? 0 : run.Level - _targets.BaseLevel + 1;

    public override long RunBytesAt(Compaction job) => _levels[job.OutputLevel].Bytes;

    public override bool HasOlderData(Compaction job, KeyRange range)
    {
        bool found = job.OutputLevel == 0;
        for (int i = Runs.Count - 1; !found && i >= 0 && Runs[i].Level > job.OutputLevel; i--)
        {
            int place = Runs[i].Find(range.Low);
            found = place < Runs[i].Count && Runs[i].File(place).Range.Low <= range.High;
        }

        return found;
    }

    protected override bool Pick(Compaction job)
    {
        Score();
        bool l0IsWaiting = false;
        while (_scores.Max() is var score && score >= 1)
        {
            int level = Array.IndexOf(_scores, score);
            _scores[level] = 0;

            // More work on the base level would keep L0 waiting for it longer.
            if (
                level == 0
                    ? PickL0(job) || PickWithinL0(job)
                    : !(l0IsWaiting && level == _targets.BaseLevel) && PickFile(level, job)
            )
            {
                _running.Add(job);
                CountBusy(job, 1);
                return true;
            }

            l0IsWaiting |= level == 0;
        }

        return false;
    }

    protected override void Install(Compaction job)
    {
        if (_running.Remove(job))
        {
            CountBusy(job, -1);
        }

        if (job.OutputLevel == 0)
        {
            ReplaceRuns(job);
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

    protected override void Reassess()
    {
        Runs.RemoveAll(static run => run.Level > 0);
        _flushedFiles = Runs.Count;
        foreach (Run level in _levels)
        {
            if (level.Count > 0)
            {
                Runs.Add(level);
            }
        }

        _targets.Update(_levels);
        Debt = EstimateDebt();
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
                _busyBytes[source.Level] += sign * job.Inputs[first].Bytes;
            }
        }
    }

    private (int Files, long Bytes) L0(bool countBusy)
    {
        int files = 0;
        long bytes = 0;
        foreach (Run run in CollectionsMarshal.AsSpan(Runs)[.._flushedFiles])
        {
            (files, bytes) = countBusy || !run.IsBusy ? (files + 1, bytes + run.Bytes) : (files, bytes);
        }

        return (files, bytes);
    }

    private void Score()
    {
        (int files, long bytes) = L0(countBusy: false);
        double score = (double)files / _lsm.L0Trigger;
        if (_settings.DynamicLevels)
        {
            double baseTarget = _targets[_targets.BaseLevel];
            score = Math.Max(score, bytes >= _targets.BaseSize ? 1.01 : 0);
            score = Math.Max(
                score,
                bytes > baseTarget ? bytes / Math.Max(baseTarget, _levels[_targets.BaseLevel].Bytes) : 0
            );
            _scores[0] = score > 1 ? score * ScoreScale : score;
        }
        else
        {
            _scores[0] = Math.Max(score, _settings.L0BySize ? bytes / _targets.BaseSize : 0);
        }

        // A level that more data is about to enter can wait: compacting it after that arrives is cheaper.
        double incoming = L0(countBusy: true).Bytes;
        for (int level = 1; level < _scores.Length; level++)
        {
            double size = _levels[level].Bytes - _busyBytes[level];
            double target = _targets[level];
            _scores[level] =
                size == 0 ? 0
                : !_settings.DynamicLevels || size < target ? size / target
                : size / (target + incoming) * ScoreScale;
            bool isUnneeded = level <= _targets.LastUnneeded;
            if (isUnneeded && size > 0)
            {
                _scores[level] = Math.Max(
                    _scores[level],
                    ScoreScale * (1.001 + (0.001 * (_targets.LastUnneeded - level)))
                );
            }

            incoming += Math.Max(0, _levels[level].Bytes - (isUnneeded ? 0 : target));
        }
    }

    private long EstimateDebt()
    {
        (int files, long bytes) = L0(countBusy: true);
        double incoming = files >= _lsm.L0Trigger || bytes >= _targets.BaseSize ? bytes : 0;
        double debt = incoming > 0 ? incoming + _levels[_targets.BaseLevel].Bytes : 0;
        for (int level = _targets.BaseLevel; level < _levels.Length - 1; level++)
        {
            double size = _levels[level].Bytes + incoming;
            double below = _levels[level + 1].Bytes;
            incoming = Math.Max(0, size - _targets[level]);
            debt += incoming > 0 && below > 0 ? incoming * ((below / size) + 1) : 0;
        }

        return (long)debt;
    }

    // The oldest L0 file, every L0 file that overlaps it directly or through others, and the base-level files under
    // them.
    private bool PickL0(Compaction job)
    {
        Span<Run> l0 = CollectionsMarshal.AsSpan(Runs)[.._flushedFiles];
        KeyRange range = l0[^1].All().Range;
        KeyRange before;
        do
        {
            before = range;
            foreach (Run run in l0)
            {
                range = range.Meets(run.All().Range) ? range.Union(run.All().Range) : range;
            }
        } while (range != before);

        FileSpan below = _levels[_targets.BaseLevel].Overlapping(range);
        if (_busyBytes[0] > 0 || !IsFree(below, range))
        {
            return false;
        }

        foreach (Run run in l0)
        {
            job.Add(run.Overlapping(range));
        }

        return Complete(job, below);
    }

    // While the base level is busy, merging the newest files among themselves at least keeps their number down.
    private bool PickWithinL0(Compaction job)
    {
        int count = 0;
        long bytes = 0;
        for (double costPerFileSaved = double.PositiveInfinity; count < _flushedFiles && !Runs[count].IsBusy; count++)
        {
            bytes += Runs[count].Bytes;
            if (count > 0 && ((double)bytes / count > costPerFileSaved || bytes > _maxCompaction))
            {
                break;
            }

            costPerFileSaved = (double)bytes / count;
        }

        if (_flushedFiles < _lsm.L0Trigger + 2 || count < FewestToMergeInL0)
        {
            return false;
        }

        job.IsOneFile = true;
        return Reserve(job, 0, count);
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

        // Neighbours come along if they add nothing to what is rewritten below: all that touch its range, or else those
        // inside it.
        FileSpan below = lower.Overlapping(file.Range);
        KeyRange range = file.Range.Union(below.Range);
        FileSpan wider = upper.Overlapping(range);
        if (lower.Overlapping(wider.Range) != below)
        {
            wider = new FileSpan(
                upper,
                wider.First + (wider.Range.Low < range.Low ? 1 : 0),
                wider.End - (wider.Range.High > range.High ? 1 : 0)
            );
        }

        job.Add(!wider.IsAnyBusy && IsFree(below, wider.Range) ? wider : upper.Overlapping(file.Range));
        return Complete(job, below);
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

    private bool Complete(Compaction job, FileSpan below)
    {
        job.Add(below);
        job.OutputLevel = below.Run.Level;
        job.AlignsFiles = _settings.AlignFiles;
        job.MaxOverlap = _maxCompaction;
        job.FileSize = (long)(_targets[job.OutputLevel] / FewestFiles);
        for (int level = job.OutputLevel + 1; level < _levels.Length && job.Grandparents.Count == 0; level++)
        {
            job.Grandparents = _levels[level].Overlapping(job.Range);
        }

        // A file that has to change its codec is rewritten, even if it overlaps nothing.
        job.IsMove =
            job.Sources.Count == 1
            && job.InputBytes + job.Grandparents.Bytes <= _maxCompaction
            && job.Inputs[0].Sizes.Codec == _lsm.CodecAt(DepthOf(job), isLast: !HasOlderData(job, job.Range));
        return true;
    }
}
