using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Tiered;

[Component("hybrid", "Keeps a stated number of runs in each level, between leveling and tiering")]
internal sealed record HybridCompaction : CompactionSettings
{
    [Inline]
    public HybridSettings Limits { get; init; } = new();

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override CompactionPolicy Create(CompactionContext context) => new HybridPolicy(Limits, context);

    internal override TextbookTree Textbook(LsmSettings lsm) =>
        new(lsm.Fanout, MostCopies) { MostRuns = (Limits.RunsPerLevel ?? lsm.Fanout, Limits.RunsInLastLevel) };
}

/// <summary>
/// Dayan and Idreos's fluid LSM-tree (Dostoevsky, 2018). A full level is merged into one run of the next. That level's
/// newest run joins the merge until it has its share of the level, so each level holds a bounded number of runs.
/// </summary>
internal sealed class HybridPolicy(HybridSettings settings, CompactionContext context) : CompactionPolicy
{
    private readonly LsmSettings _lsm = context.Lsm;
    private readonly ScaledBytes _fullL0 = context.Miniature.MemtableSize * context.Lsm.L0Trigger;
    private readonly int _runsPerLevel = settings.RunsPerLevel ?? (int)Math.Round(context.Lsm.Fanout);

    public override int FlushedFiles => Runs.Count > 0 && Runs[0].Level == 0 ? TierEnd(0) : 0;

    public override int FlushesPerMerge => _lsm.L0Trigger;

    private protected override int FullMergeLevel => Math.Max(1, Runs[^1].Level);

    protected override void Pick(Compaction job)
    {
        int first = 0;
        while (first < Runs.Count)
        {
            int end = TierEnd(first);
            if (IsFull(first, end) && !IsAnyBusy(first, end))
            {
                job.OutputLevel = Runs[first].Level + 1;
                job.IsMove = end == Runs.Count && end - first == 1;
                if (end < Runs.Count && Runs[end].Level == job.OutputLevel)
                {
                    end += Joining(end, incoming: Bytes(first, end));
                }

                if (!IsAnyBusy(first, end))
                {
                    Reserve(job, first, end);
                    return;
                }
            }

            first = end;
        }
    }

    protected override void Reassess()
    {
        Debt = ScaledBytes.Zero;
        for (int first = 0; first < Runs.Count; first = TierEnd(first))
        {
            int end = TierEnd(first);
            if (IsFull(first, end))
            {
                Debt += Bytes(first, end);
            }
        }
    }

    // How many runs of the level that starts here join a merge into it.
    private int Joining(int first, ScaledBytes incoming)
    {
        int count = TierEnd(first) - first;
        bool isLast = first + count == Runs.Count;
        int limit = isLast ? settings.RunsInLastLevel : _runsPerLevel;
        bool newestHasRoom = Runs[first].Bytes + (incoming / 2) < Capacity(Runs[first].Level) / limit;
        if (newestHasRoom)
        {
            return 1;
        }

        if (count < limit)
        {
            return 0;
        }

        // The last level, once it has all its runs, is merged whole.
        return isLast ? count : 1;
    }

    private bool IsFull(int first, int end)
    {
        int level = Runs[first].Level;
        if (level == 0)
        {
            return end - first >= _lsm.L0Trigger;
        }

        bool isLast = end == Runs.Count;
        return isLast ? Runs[^1].Bytes >= _fullL0 * Math.Pow(_lsm.Fanout, level) : Bytes(first, end) >= Capacity(level);
    }

    // Worked out from the oldest run upwards, which keeps the levels above it to a fixed share of the data.
    private ScaledBytes Capacity(int level) => Runs[^1].Bytes / Math.Pow(_lsm.Fanout, Runs[^1].Level - level);
}
