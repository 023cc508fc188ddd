using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Tiered;

/// <summary>A policy whose runs are ordered by age alone, and all lie in level 0.</summary>
internal abstract class UnleveledPolicy : CompactionPolicy
{
    private protected override int FullMergeLevel => 0;

    // Whatever a merge writes is compressed as the deep levels are.
    internal override int DepthOf(Compaction job) => job.IsFlush ? 0 : int.MaxValue;
}
