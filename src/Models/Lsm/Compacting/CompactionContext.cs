using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>What a compaction policy may know about its tree.</summary>
public sealed class CompactionContext
{
    private readonly Store _store;
    private readonly Func<ScaledBytes> _liveBytes;

    internal CompactionContext(
        Store store,
        LsmSettings lsm,
        LsmMiniature miniature,
        BlockCodecs codecs,
        Func<ScaledBytes> liveBytes
    )
    {
        _store = store;
        Codecs = codecs;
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

    internal BlockCodecs Codecs { get; }

    /// <summary>Makes a real size, such as one of the policy's settings, comparable with the tree's runs.</summary>
    public ScaledBytes Shrink(long realBytes) => Miniature.Shrink(realBytes);

    /// <summary>Calls <paramref name="tick"/> once a period of real time. Count mode never does.</summary>
    internal void Every(Duration period, Action tick) =>
        _store.Context.Background.Every(_store.Miniature.Timer(period), tick);
}
