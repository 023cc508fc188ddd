using IndexSim.Core.Settings;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>The settings of a policy that chooses which of an LSM tree's runs are merged, and its factory.</summary>
public abstract record CompactionSettings : PolicySettings
{
    // No policy's runs are planned to hold more copies than this, so that a huge limit does not call for a huge drive.
    private const int MostCopiesPlanned = 20;

    public sealed override string Family => "compaction policy";

    /// <summary>How many versions of each row the largest runs can come to hold. It sizes a device.</summary>
    public virtual double MostCopies => 2;

    /// <summary>Whether <see cref="CompactionPolicy.Debt"/> slows and stops writes.</summary>
    public virtual bool LimitsDebt => true;

    /// <summary>How many times each row has to be overwritten to age the tree, if not the usual number.</summary>
    internal virtual double? OverwritesToAge => null;

    /// <summary>Makes the policy for one tree.</summary>
    public abstract CompactionPolicy Create(CompactionContext context);

    /// <summary>What a reader of this policy's results has to know, if anything. It becomes a warning.</summary>
    public virtual string? Caveat(bool hasClock) => null;

    /// <summary>The tree as the textbook formulas see it, or null if they do not describe this policy.</summary>
    internal virtual TextbookTree? Textbook(LsmSettings lsm) => null;

    /// <summary>About the most that one merge writes, if the live rows would make a run of this size.</summary>
    internal virtual double LargestMerge(double runSize) => runSize;

    /// <summary>The most device space that the tree can need, if its live rows would make a run of this size.</summary>
    internal virtual double SpaceNeeded(LsmSettings lsm, double runSize, double inFlight)
    {
        // Beside the last tier lie the run that takes it past its limit, the tiers above, and a merge's output.
        const int OtherRuns = 3;
        double firstTiers = 2 * lsm.Fanout * lsm.MemtableSize;
        return (runSize * (Math.Min(MostCopies, MostCopiesPlanned) + OtherRuns)) + inFlight + firstTiers;
    }
}
