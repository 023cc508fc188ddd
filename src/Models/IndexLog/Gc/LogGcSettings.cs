using IndexSim.Core.Settings;

namespace IndexSim.Models.IndexLog.Gc;

/// <summary>The settings of a policy that chooses which segment of a value log is collected, and its factory.</summary>
public abstract record LogGcSettings : PolicySettings
{
    public sealed override string Family => "log GC policy";

    /// <summary>Whether it always offers the segment that is most dead, which a merge trigger relies on.</summary>
    public virtual bool OffersDeadestFirst => false;

    /// <summary>Makes the policy for one log.</summary>
    public abstract LogGcPolicy Create();

    internal static LogGcSettings Of(LogGc gc) => gc == LogGc.Fifo ? new FifoLogGc() : new GreedyLogGc();
}
