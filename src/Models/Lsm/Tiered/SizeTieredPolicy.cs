using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of size-tiered compaction. The defaults are Cassandra's.</summary>
public sealed record BucketSettings
{
    [Setting("Size-tiered: a run is in a bucket if it is at least this share of the bucket's mean size.", Unit.Share)]
    public double BucketLow { get; init; } = 0.5;

    [Setting("Size-tiered: and at most this many times that mean.", Unit.Number, Min = 1, Max = 1000)]
    public double BucketHigh { get; init; } = 1.5;

    [Setting("Size-tiered: runs smaller than this all share a bucket.", Unit.Bytes)]
    public long MinRunSize { get; init; } = 50 * Size.MiB;

    [Setting("Size-tiered: a bucket is merged once it has this many runs.", Min = 2, Max = 1000)]
    public int MinThreshold { get; init; } = 4;

    [Setting("Size-tiered: the most runs in a merge.", Min = 2, Max = 1000)]
    public int MaxThreshold { get; init; } = 32;
}

/// <summary>
/// Cassandra's size-tiered compaction: runs of about one size form a bucket, and a full bucket is merged into one run.
/// Entries have no timestamps here, so a bucket's runs are neighbours in age; and the newest full bucket goes first,
/// not the most read.
/// </summary>
internal sealed class SizeTieredPolicy(BucketSettings settings, Scale scale) : CompactionPolicy
{
    private readonly long _minRunSize = scale.Shrink(settings.MinRunSize);
    private int _waiting;

    public override int FlushedFiles => _waiting;

    public override int FlushesPerMerge => settings.MinThreshold;

    public override bool IsDebtLimited => false;

    protected override int FullMergeLevel => 0;

    protected override bool Pick(Compaction job)
    {
        for (int first = 0; first < Runs.Count; first++)
        {
            if (BucketEnd(first) is var end && end - first >= settings.MinThreshold)
            {
                return Reserve(job, Math.Max(first, end - settings.MaxThreshold), end);
            }
        }

        return false;
    }

    protected override void Install(Compaction job) => ReplaceRuns(job);

    protected override void Reassess()
    {
        // Only a bucket that no thread has taken yet holds writes back, so a stop always has work to end it.
        Debt = 0;
        _waiting = 0;
        for (int first = 0, end; first < Runs.Count; first = Math.Max(first + 1, end))
        {
            end = BucketEnd(first);
            (Debt, _waiting) =
                end - first >= settings.MinThreshold
                    ? (Debt + Bytes(first, end), _waiting + end - first)
                    : (Debt, _waiting);
        }
    }

    private int BucketEnd(int first)
    {
        int end = first;
        for (
            double bytes = 0;
            end < Runs.Count && !Runs[end].IsBusy && (end == first || Fits(Runs[end].Bytes, bytes / (end - first)));
            end++
        )
        {
            bytes += Runs[end].Bytes;
        }

        return end;
    }

    private bool Fits(long size, double mean) =>
        (size >= settings.BucketLow * mean && size <= settings.BucketHigh * mean)
        || (size < _minRunSize && mean < _minRunSize);
}
