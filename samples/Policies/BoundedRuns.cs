using IndexSim.Core;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Samples;

/// <summary>A compaction policy that bounds how many runs a read has to look at.</summary>
[Component("bounded-runs", "Merges the newest runs once there are too many, until each outweighs all newer ones")]
public sealed record BoundedRunsSettings : CompactionSettings
{
    [Setting("The most runs that the tree keeps.", Min = 1, Max = 16)]
    public int MaxRuns { get; init; } = 4;

    public override CompactionPolicy Create(CompactionContext context) => new BoundedRuns(MaxRuns);
}

internal sealed class BoundedRuns(int maxRuns) : CompactionPolicy
{
    // Only the runs beyond the bound count towards a write stall.
    public override int FlushedFiles => Math.Max(0, Runs.Count - maxRuns);

    public override int FlushesPerMerge => maxRuns;

    protected override void Pick(Compaction job)
    {
        if (Runs.Count <= maxRuns || IsAnyBusy(0, Runs.Count))
        {
            return;
        }

        // Runs are listed newest first. An older one joins the merge if the newer ones outweigh it.
        int end = Runs.Count - maxRuns + 1;
        for (int older = end; older < Runs.Count; older++)
        {
            if (Runs[older].Bytes <= Bytes(0, older))
            {
                end = older + 1;
            }
        }

        Reserve(job, first: 0, end);
    }
}
