using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of universal compaction. The defaults are RocksDB's.</summary>
public sealed record UniversalSettings
{
    [Setting(
        "Universal: a run joins a merge if it is at most this much larger than the newer runs together.",
        Unit.Number,
        Max = 1e8
    )]
    public double SizeRatio { get; init; } = 0.01;

    [Setting("Universal: the fewest runs in a merge.", Min = 2)]
    public long MinMergeWidth { get; init; } = 2;

    [Setting("Universal: the most runs in a merge, other than one of everything. By default, any number.", Min = 2)]
    public long? MaxMergeWidth { get; init; }
}

/// <summary>
/// RocksDB 8.5's universal compaction. From <c>l0Trigger</c> runs on, it merges everything if the newer runs are too
/// large beside the oldest; else the newest stretch of runs of similar size; else enough of the newest to get back to
/// the trigger.
/// </summary>
internal sealed class UniversalPolicy(LsmSettings lsm, UniversalSettings settings, double maxSpaceAmp)
    : CompactionPolicy
{
    public override int FlushedFiles => Runs.Count;

    public override int FlushesPerMerge => lsm.L0Trigger;

    // RocksDB estimates no debt for this style.
    public override bool IsDebtLimited => false;

    protected override int FullMergeLevel => 0;

    protected override bool Pick(Compaction job)
    {
        int idle = 0;
        foreach (Run run in Runs)
        {
            idle += run.IsBusy ? 0 : 1;
        }

        return Runs.Count >= lsm.L0Trigger
            && (
                PickForSpace(job)
                || PickSimilar(job, settings.SizeRatio, int.MaxValue)
                || (idle > lsm.L0Trigger && PickSimilar(job, double.PositiveInfinity, idle - lsm.L0Trigger + 1))
            );
    }

    protected override void Install(Compaction job) => ReplaceRuns(job);

    protected override void Reassess() =>
        Debt = Runs.Count > lsm.L0Trigger ? Bytes(0, Runs.Count - lsm.L0Trigger + 1) : 0;

    private bool PickForSpace(Compaction job)
    {
        int first = Runs.FindIndex(static run => !run.IsBusy);
        return first >= 0
            && first < Runs.Count - 1
            && Runs.FindLastIndex(static run => run.IsBusy) < first
            && Bytes(first, Runs.Count - 1) >= (maxSpaceAmp - 1) * Runs[^1].Bytes
            && Reserve(job, first, Runs.Count);
    }

    private bool PickSimilar(Compaction job, double sizeRatio, int mostRuns)
    {
        long most = Math.Min(mostRuns, settings.MaxMergeWidth ?? long.MaxValue);
        for (int first = 0; first < Runs.Count; first++)
        {
            int end = first + 1;
            for (
                double bytes = Runs[first].Bytes;
                end < Runs.Count
                    && end - first < most
                    && !Runs[end].IsBusy
                    && Runs[end].Bytes <= bytes * (1 + sizeRatio);

            )
            {
                bytes += Runs[end++].Bytes;
            }

            if (!Runs[first].IsBusy && end - first >= settings.MinMergeWidth)
            {
                return Reserve(job, first, end);
            }
        }

        return false;
    }
}
