using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>What a compaction policy may know about its tree.</summary>
public sealed class CompactionContext
{
    private readonly Func<ScaledBytes> _liveBytes;

    internal CompactionContext(LsmSettings lsm, LsmMiniature miniature, Func<ScaledBytes> liveBytes)
    {
        Lsm = lsm;
        Miniature = miniature;
        _liveBytes = liveBytes;
    }

    /// <summary>
    /// The keys that every policy shares, such as the fanout and the L0 trigger. Sizes are real ones.
    /// </summary>
    public LsmSettings Lsm { get; }

    /// <summary>The size of a run that held each live row once. A real engine can only estimate it.</summary>
    public ScaledBytes LiveBytes => _liveBytes();

    internal LsmMiniature Miniature { get; }

    /// <summary>Makes a real size, such as one of the policy's settings, comparable with the tree's runs.</summary>
    public ScaledBytes Shrink(long realBytes) => Miniature.Shrink(realBytes);
}
