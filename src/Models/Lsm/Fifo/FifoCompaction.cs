using IndexSim.Core;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Fifo;

/// <summary>The defaults are RocksDB's.</summary>
[Component("fifo", "Keeps flushed files as they are, and deletes the oldest, live rows included")]
internal sealed record FifoCompaction : CompactionSettings
{
    [Setting("The oldest files are deleted once all of them come to more than this.", Unit.Bytes, Min = 64)]
    public long MaxSize { get; init; } = Size.GiB;

    [Setting("A file is also deleted once its newest row is this old. By default, none is.", Min = 1e-3)]
    public Duration? Ttl { get; init; }

    [Setting("Whether the newest files are merged into one, once, when there are l0Trigger of them.")]
    public bool MergesSmallFiles { get; init; }

    public override string ComparedWith => "RocksDB 11.12";

    public override bool LimitsDebt => false;

    public override CompactionPolicy Create(CompactionContext context) => new FifoPolicy(this, context);

    public override string Caveat(bool hasClock) =>
        "FIFO compaction deletes live rows, so a get can find nothing, and spaceAmp can be below 1."
        + (Ttl, hasClock) switch
        {
            (null, _) => "",
            (_, false) => " Count mode has no clock, so no file reaches its ttl.",
            _ => " No file reaches its ttl unless the timed part of the run lasts longer than that.",
        };

    internal override double LargestMerge(double runSize) => 0;

    internal override double SpaceNeeded(LsmSettings lsm, double runSize, double inFlight) => MaxSize + inFlight;
}
