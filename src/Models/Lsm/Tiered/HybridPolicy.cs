using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of hybrid compaction. The defaults are lazy leveling.</summary>
public sealed record HybridSettings
{
    [Setting(
        "Hybrid: the most runs in a level above the last. 1 is leveling; the default, the fanout, is tiering.",
        Min = 1,
        Max = 1000
    )]
    public int? RunsPerLevel { get; init; }

    [Setting("Hybrid: the most runs in the last level.", Min = 1, Max = 1000)]
    public int RunsInLastLevel { get; init; } = 1;
}

/// <summary>
/// Dayan and Idreos's fluid LSM-tree (Dostoevsky, 2018). A full level is merged into one run of the next. That level's
/// newest run joins the merge until it has its share of the level, so each level holds a bounded number of runs.
/// </summary>
internal sealed class HybridPolicy(LsmSettings lsm, HybridSettings settings, Scale scale) : CompactionPolicy
{
    private readonly double _flushes = (double)scale.Shrink(lsm.MemtableSize) * lsm.L0Trigger;
    private readonly int _runsPerLevel = settings.RunsPerLevel ?? (int)Math.Round(lsm.Fanout);

    public override int FlushedFiles => Runs.Count > 0 && Runs[0].Level == 0 ? TierEnd(0) : 0;

    public override int FlushesPerMerge => lsm.L0Trigger;

    protected override int FullMergeLevel => Math.Max(1, Runs[^1].Level);

    public override int DepthOf(Compaction job) => job.OutputLevel;

    protected override bool Pick(Compaction job)
    {
        for (int first = 0, end; first < Runs.Count; first = end)
        {
            end = TierEnd(first);
            if (!IsFull(first, end) || IsAnyBusy(first, end))
            {
                continue;
            }

            job.OutputLevel = Runs[first].Level + 1;
            if (end == Runs.Count)
            {
                job.IsMove = end - first == 1;
                return Reserve(job, first, end);
            }

            if (Runs[end].Level == job.OutputLevel)
            {
                end += Joining(end, Bytes(first, end));
            }

            if (!IsAnyBusy(first, end))
            {
                return Reserve(job, first, end);
            }
        }

        return false;
    }

    protected override void Install(Compaction job) => ReplaceRuns(job);

    protected override void Reassess()
    {
        Debt = 0;
        for (int first = 0, end; first < Runs.Count; first = end)
        {
            end = TierEnd(first);
            Debt += IsFull(first, end) ? Bytes(first, end) : 0;
        }
    }

    // How many runs of the level that starts here join a merge into it. The last level, once it has all its runs, is
    // merged whole.
    private int Joining(int first, long incoming)
    {
        int count = TierEnd(first) - first;
        bool isLast = first + count == Runs.Count;
        int limit = isLast ? settings.RunsInLastLevel : _runsPerLevel;
        bool hasRoom = Runs[first].Bytes + (incoming / 2.0) < Capacity(Runs[first].Level) / limit;
        return hasRoom ? 1
            : count < limit ? 0
            : isLast ? count
            : 1;
    }

    private bool IsAnyBusy(int first, int end) => Runs.FindIndex(first, end - first, static run => run.IsBusy) >= 0;

    private bool IsFull(int first, int end) =>
        Runs[first].Level == 0 ? end - first >= lsm.L0Trigger
        : end < Runs.Count ? Bytes(first, end) >= Capacity(Runs[first].Level)
        : Runs[^1].Bytes >= _flushes * Math.Pow(lsm.Fanout, Runs[first].Level);

    // Worked out from the oldest run upwards, which keeps the levels above it to a fixed share of the data.
    private double Capacity(int level) => Runs[^1].Bytes / Math.Pow(lsm.Fanout, Runs[^1].Level - level);
}
