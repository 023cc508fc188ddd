using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Tiered;

[Component("size-tiered", "Cassandra's form of tiering, which merges buckets of runs of about one size")]
internal sealed record SizeTieredCompaction : CompactionSettings
{
    // Keeps the warm-up short when a bucket is very large. Assumed.
    private const int MostOverwritesToAge = 8;

    [Inline]
    public BucketSettings Buckets { get; init; } = new();

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override double MostCopies => Buckets.MinThreshold;

    public override bool LimitsDebt => false;

    // The largest bucket has to fill once.
    internal override double? OverwritesToAge => Math.Min(MostCopies, MostOverwritesToAge);

    public override CompactionPolicy Create(CompactionContext context) => new SizeTieredPolicy(Buckets, context);

    internal override TextbookTree Textbook(LsmSettings lsm) => new(Buckets.MinThreshold, MostCopies);
}

/// <summary>
/// Cassandra's size-tiered compaction: runs of about one size form a bucket, and a full bucket is merged into one run.
/// Entries have no timestamps here, so a bucket's runs are neighbours in age. The newest full bucket goes first, where
/// Cassandra takes the most read.
/// </summary>
internal sealed class SizeTieredPolicy(BucketSettings settings, CompactionContext context) : UnleveledPolicy
{
    private readonly ScaledBytes _minRunSize = context.Shrink(settings.MinRunSize);
    private int _waiting;

    public override int FlushedFiles => _waiting;

    public override int FlushesPerMerge => settings.MinThreshold;

    protected override void Pick(Compaction job)
    {
        for (int first = 0; first < Runs.Count; first++)
        {
            int end = BucketEnd(first);
            if (end - first >= settings.MinThreshold)
            {
                Reserve(job, Math.Max(first, end - settings.MaxThreshold), end);
                return;
            }
        }
    }

    // Only a bucket that no thread has taken yet holds writes back, so a stop always has work to end it.
    protected override void Reassess()
    {
        Debt = ScaledBytes.Zero;
        _waiting = 0;
        int first = 0;
        while (first < Runs.Count)
        {
            int end = BucketEnd(first);
            if (end - first >= settings.MinThreshold)
            {
                Debt += Bytes(first, end);
                _waiting += end - first;
            }

            first = Math.Max(first + 1, end);
        }
    }

    private int BucketEnd(int first)
    {
        ScaledBytes bytes = ScaledBytes.Zero;
        int end = first;
        while (end < Runs.Count && !Runs[end].IsBusy && (end == first || Fits(Runs[end].Bytes, bytes / (end - first))))
        {
            bytes += Runs[end].Bytes;
            end++;
        }

        return end;
    }

    private bool Fits(ScaledBytes size, ScaledBytes mean)
    {
        bool isSimilar = size >= settings.BucketLow * mean && size <= settings.BucketHigh * mean;
        bool areBothSmall = size < _minRunSize && mean < _minRunSize;
        return isSimilar || areBothSmall;
    }
}
