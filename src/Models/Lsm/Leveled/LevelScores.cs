using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Leveled;

/// <summary>
/// How urgently each level needs compacting, and how much work that is in all, as in RocksDB 8.5's version_set.cc. A
/// level with a score of 1 or more is due.
/// </summary>
internal sealed class LevelScores(Run[] levels, LevelTargets targets, LeveledSettings settings, int l0Trigger)
{
    // RocksDB's kScoreScale. With dynamic targets it lifts scores above 1, so that they can be ranked and stay above 1.
    private const double ScoreScale = 10;

    // RocksDB's score for an L0 that has reached the base size: just enough to be due.
    private const double BarelyDue = 1.01;

    private readonly double[] _scores = new double[levels.Length - 1];
    private readonly ScaledBytes[] _busyBytes = new ScaledBytes[levels.Length];

    public bool IsL0Busy => _busyBytes[0] > ScaledBytes.Zero;

    /// <summary>A compaction has taken files of a level or, with a negative size, has given them up.</summary>
    public void AddBusy(int level, ScaledBytes bytes) => _busyBytes[level] += bytes;

    /// <summary>How far a level's idle files are over its target.</summary>
    public ScaledBytes ExcessOf(int level) => levels[level].Bytes - _busyBytes[level] - targets[level];

    public void Update(ReadOnlySpan<Run> l0)
    {
        _scores[0] = ScoreOfL0(l0);

        // A level that more data is about to enter can wait: compacting it after that arrives is cheaper.
        ScaledBytes incoming = Total(l0);
        for (int level = 1; level < _scores.Length; level++)
        {
            _scores[level] = Score(level, incoming);
            ScaledBytes kept = level <= targets.LastUnneeded ? ScaledBytes.Zero : targets[level];
            incoming += ScaledBytes.Max(ScaledBytes.Zero, levels[level].Bytes - kept);
        }
    }

    /// <summary>Gives each level that is due once, the most urgent first.</summary>
    public bool TryTakeHighest(out int level)
    {
        double highest = _scores.Max();
        level = Array.IndexOf(_scores, highest);
        _scores[level] = 0;
        return highest >= 1;
    }

    /// <summary>The bytes that compactions must write before every level is within its target.</summary>
    public ScaledBytes EstimateDebt(ReadOnlySpan<Run> l0)
    {
        ScaledBytes flushed = Total(l0);
        bool isL0Due = l0.Length >= l0Trigger || flushed >= targets.BaseSize;
        ScaledBytes incoming = isL0Due ? flushed : ScaledBytes.Zero;
        ScaledBytes debt = isL0Due ? flushed + levels[targets.BaseLevel].Bytes : ScaledBytes.Zero;
        for (int level = targets.BaseLevel; level < levels.Length - 1; level++)
        {
            ScaledBytes size = levels[level].Bytes + incoming;
            ScaledBytes below = levels[level + 1].Bytes;
            incoming = ScaledBytes.Max(ScaledBytes.Zero, size - targets[level]);
            if (incoming > ScaledBytes.Zero && below > ScaledBytes.Zero)
            {
                debt += incoming * ((below / size) + 1);
            }
        }

        return debt.Truncate();
    }

    private static ScaledBytes Total(ReadOnlySpan<Run> runs)
    {
        ScaledBytes bytes = ScaledBytes.Zero;
        foreach (Run run in runs)
        {
            bytes += run.Bytes;
        }

        return bytes;
    }

    private double ScoreOfL0(ReadOnlySpan<Run> l0)
    {
        int files = 0;
        ScaledBytes bytes = ScaledBytes.Zero;
        foreach (Run run in l0)
        {
            if (!run.IsBusy)
            {
                files++;
                bytes += run.Weight;
            }
        }

        double score = (double)files / l0Trigger;
        if (!settings.DynamicLevels)
        {
            return settings.L0BySize ? Math.Max(score, bytes / targets.BaseSize) : score;
        }

        if (bytes >= targets.BaseSize)
        {
            score = Math.Max(score, BarelyDue);
        }

        ScaledBytes baseTarget = targets[targets.BaseLevel];
        if (bytes > baseTarget)
        {
            score = Math.Max(score, bytes / ScaledBytes.Max(baseTarget, levels[targets.BaseLevel].Weight));
        }

        return score > 1 ? score * ScoreScale : score;
    }

    private double Score(int level, ScaledBytes incoming)
    {
        ScaledBytes size = levels[level].Weight - _busyBytes[level];
        if (size == ScaledBytes.Zero)
        {
            return 0;
        }

        ScaledBytes target = targets[level];
        bool isLifted = settings.DynamicLevels && size >= target;
        double score = isLifted ? size / (target + incoming) * ScoreScale : size / target;
        if (level > targets.LastUnneeded)
        {
            return score;
        }

        // A level that is no longer needed is drained, the highest first.
        return Math.Max(score, ScoreScale * (1.001 + (0.001 * (targets.LastUnneeded - level))));
    }
}
