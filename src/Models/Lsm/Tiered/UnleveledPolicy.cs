using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Tiered;

/// <summary>A policy whose runs are ordered by age alone, so that all their costs are counted as L0's.</summary>
internal abstract class UnleveledPolicy : CompactionPolicy
{
    private protected override int FullMergeLevel => 0;

    internal override int DepthOf(Compaction job) => 0;

    internal override int DepthOf(Run run) => 0;

    // Whatever a merge writes is compressed as the deep levels are.
    private protected override int CodecDepthOf(Compaction job) => int.MaxValue;
}
