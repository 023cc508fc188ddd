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
