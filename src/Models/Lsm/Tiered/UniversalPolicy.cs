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

    [Setting(
        "The most levels. Each but L0 holds one run, and a merge goes to the deepest that is free.",
        Min = 1,
        Max = 100
    )]
    public int Levels { get; init; } = 7;

    [Inline]
    public UniversalSettings Merges { get; init; } = new();

    public override string ComparedWith => "RocksDB 8.5.3";

    public override double? MiniatureError => 0.18;

    public override double MostCopies => MaxSpaceAmp;

    // RocksDB estimates no debt for this style.
    public override bool LimitsDebt => false;

    public override CompactionPolicy Create(CompactionContext context) =>
        new UniversalPolicy(this, context.Lsm.L0Trigger);

    public override string? Caveat(bool hasClock) =>
        Merges.MovesRuns && !hasClock
            ? "Once every level holds a run, merges rewrite files in L0 and cannot move them. Count mode does such a "
                + "merge after every flush, where a busy server lets flushes pile up. A long load can therefore "
                + "write ten times less than this. Use timed mode, or more levels."
            : null;

    internal override TextbookTree Textbook(LsmSettings lsm) => new(lsm.Fanout, MostCopies);
}

/// <summary>
/// RocksDB 8.5's universal compaction. From <paramref name="trigger"/> runs on, it merges everything if the newer runs
/// are too large beside the oldest. Failing that, it merges the newest stretch of runs of similar size, or else enough
/// of the newest to get back to the trigger.
/// </summary>
internal sealed class UniversalPolicy(UniversalCompaction settings, int trigger) : UnleveledPolicy
{
    private readonly List<KeyRange> _ranges = [];

    public override int FlushedFiles => Runs.Count;

    public override int FlushesPerMerge => trigger;

    private protected override int FullMergeLevel => settings.Levels - 1;

    internal override bool IsLastLevel(Compaction job) => job.OutputLevel >= Runs[^1].Level;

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

    private protected override int CodecDepthOf(Compaction job) => job.OutputLevel;

    // The merge goes just above the next older run. In L0 a run is one file, so there it has to be rewritten.
    private void Merge(Compaction job, int first, int end)
    {
        Reserve(job, first, end);
        job.OutputLevel = end == Runs.Count ? FullMergeLevel : Math.Max(0, Runs[end].Level - 1);
        job.IsOneFile = job.OutputLevel == 0;
        job.IsMove = settings.Merges.MovesRuns && !job.IsOneFile && !InputsOverlap(job) && StaysOnDevice(job);
    }

    private bool InputsOverlap(Compaction job)
    {
        _ranges.Clear();
        foreach (SortedFile file in job.Inputs)
        {
            _ranges.Add(file.Range);
        }

        _ranges.Sort(static (a, b) => a.Low.CompareTo(b.Low));
        bool overlap = false;
        for (int i = 1; i < _ranges.Count; i++)
        {
            overlap |= _ranges[i].Low <= _ranges[i - 1].High;
        }

        return overlap;
    }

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

        if (Weight(first, oldest) < (settings.MaxSpaceAmp - 1) * Runs[oldest].Bytes)
        {
            return false;
        }

        Merge(job, first, Runs.Count);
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
                Merge(job, first, end);
                return true;
            }
        }

        return false;
    }

    // A run joins if it is not much larger than the newer ones together.
    private int SimilarRunsEnd(int first, double sizeRatio, long mostRuns)
    {
        ScaledBytes bytes = Runs[first].Weight;
        int end = first + 1;
        while (
            end < Runs.Count
            && end - first < mostRuns
            && !Runs[end].IsBusy
            && Runs[end].Bytes <= bytes * (1 + sizeRatio)
        )
        {
            bytes += Runs[end].Weight;
            end++;
        }

        return end;
    }
}
