using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Tiered;

[Component("universal", "RocksDB's form of tiering, which merges runs of similar size")]
internal sealed record UniversalCompaction : CompactionSettings
{
    [Setting("Everything is merged once the tree is this many times its oldest run.", Unit.Number, Min = 1, Max = 1e8)]
    public double MaxSpaceAmp { get; init; } = 2;

    [Inline]
    public UniversalSettings Merges { get; init; } = new();

    public override string ComparedWith => "RocksDB 8.5.3";

    public override double? MiniatureError => 0.18;

    public override double MostCopies => MaxSpaceAmp;

    // RocksDB estimates no debt for this style.
    public override bool LimitsDebt => false;

    public override CompactionPolicy Create(CompactionContext context) =>
        new UniversalPolicy(this, context.Lsm.L0Trigger);

    internal override TextbookTree Textbook(LsmSettings lsm) => new(lsm.Fanout, MostCopies);
}

/// <summary>
/// RocksDB 8.5's universal compaction. From <paramref name="trigger"/> runs on, it merges everything if the newer runs
/// are too large beside the oldest. Failing that, it merges the newest stretch of runs of similar size, or else enough
/// of the newest to get back to the trigger.
/// </summary>
internal sealed class UniversalPolicy(UniversalCompaction settings, int trigger) : UnleveledPolicy
{
    public override int FlushedFiles => Runs.Count;

    public override int FlushesPerMerge => trigger;

    protected override void Pick(Compaction job)
    {
        if (Runs.Count < trigger || PickForSpace(job) || PickSimilar(job, settings.Merges.SizeRatio, int.MaxValue))
        {
            return;
        }

        int idle = IdleRuns();
        if (idle > trigger)
        {
            PickSimilar(job, sizeRatio: double.PositiveInfinity, mostRuns: idle - trigger + 1);
        }
    }

    protected override void Reassess() =>
        Debt = Runs.Count > trigger ? Bytes(0, Runs.Count - trigger + 1) : ScaledBytes.Zero;

    private int IdleRuns()
    {
        int idle = 0;
        foreach (Run run in RunList)
        {
            idle += run.IsBusy ? 0 : 1;
        }

        return idle;
    }

    private bool PickForSpace(Compaction job)
    {
        int first = RunList.FindIndex(static run => !run.IsBusy);
        int oldest = Runs.Count - 1;
        if (first < 0 || first == oldest || IsAnyBusy(first, Runs.Count))
        {
            return false;
        }

        if (Bytes(first, oldest) < (settings.MaxSpaceAmp - 1) * Runs[oldest].Bytes)
        {
            return false;
        }

        Reserve(job, first, Runs.Count);
        return true;
    }

    private bool PickSimilar(Compaction job, double sizeRatio, int mostRuns)
    {
        long most = Math.Min(mostRuns, settings.Merges.MaxMergeWidth ?? long.MaxValue);
        for (int first = 0; first < Runs.Count; first++)
        {
            int end = SimilarRunsEnd(first, sizeRatio, most);
            if (!Runs[first].IsBusy && end - first >= settings.Merges.MinMergeWidth)
            {
                Reserve(job, first, end);
                return true;
            }
        }

        return false;
    }

    // A run joins if it is not much larger than the newer ones together.
    private int SimilarRunsEnd(int first, double sizeRatio, long mostRuns)
    {
        ScaledBytes bytes = Runs[first].Bytes;
        int end = first + 1;
        while (
            end < Runs.Count
            && end - first < mostRuns
            && !Runs[end].IsBusy
            && Runs[end].Bytes <= bytes * (1 + sizeRatio)
        )
        {
            bytes += Runs[end].Bytes;
            end++;
        }

        return end;
    }
}
