using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Tiered;

[Component("tiered", "Merges a fanout of runs from one tier into one run of the next")]
internal sealed record TieredCompaction : CompactionSettings
{
    [Setting(
        "The last tier is merged into one run once it holds this many times the live data.",
        Unit.Number,
        Min = 1,
        Max = 1e8
    )]
    public double MaxSpaceAmp { get; init; } = 2;

    public override double? MiniatureError => 0.12;

    public override double MostCopies => MaxSpaceAmp;

    public override CompactionPolicy Create(CompactionContext context) => new TieredPolicy(this, context);

    internal override TextbookTree Textbook(LsmSettings lsm) => new(lsm.Fanout, MostCopies);
}

/// <summary>
/// Textbook tiering: the oldest <c>fanout</c> runs of a tier are merged into one run of the next, and the last tier is
/// merged into a single run once it holds too much garbage. Runs that do not overlap are joined without being
/// rewritten.
/// </summary>
internal sealed class TieredPolicy(TieredCompaction settings, CompactionContext context) : CompactionPolicy
{
    private readonly int _fanout = (int)Math.Round(context.Lsm.Fanout);
    private int _flushedFiles;

    public override int FlushedFiles => _flushedFiles;

    public override int FlushesPerMerge => _fanout;

    private protected override int FullMergeLevel => Math.Max(1, Runs[^1].Level);

    protected override void Pick(Compaction job)
    {
        for (int first = 0; first < Runs.Count; first = TierEnd(first))
        {
            int end = TierEnd(first);
            if (Runs[end - 1].IsBusy)
            {
                continue;
            }

            if (HoldsTooMuch(first, end))
            {
                job.OutputLevel = FullMergeLevel;
                Reserve(job, first, end);
                return;
            }

            if (end - first >= _fanout)
            {
                job.OutputLevel = Runs[first].Level + 1;
                job.IsMove = AreDisjoint(end - _fanout, end);
                Reserve(job, end - _fanout, end);
                return;
            }
        }
    }

    protected override void Reassess()
    {
        Debt = ScaledBytes.Zero;
        _flushedFiles = 0;
        for (int first = 0; first < Runs.Count; first = TierEnd(first))
        {
            int end = TierEnd(first);
            if (HoldsTooMuch(first, end) || end - first >= _fanout)
            {
                Debt += Bytes(first, end);
            }

            if (Runs[first].Level == 0)
            {
                // Files that are still short of a merge count as l0Trigger at most, or a large fanout would stall.
                _flushedFiles = Math.Min(end, end - _fanout + context.Lsm.L0Trigger);
            }
        }
    }

    private bool HoldsTooMuch(int first, int end)
    {
        bool isLastTier = end == Runs.Count;
        return isLastTier && end - first > 1 && Bytes(first, end) >= settings.MaxSpaceAmp * context.LiveBytes;
    }

    private bool AreDisjoint(int first, int end)
    {
        for (int i = first; i < end; i++)
        {
            for (int j = i + 1; j < end; j++)
            {
                if (Runs[i].Range.Meets(Runs[j].Range))
                {
                    return false;
                }
            }
        }

        return true;
    }
}
