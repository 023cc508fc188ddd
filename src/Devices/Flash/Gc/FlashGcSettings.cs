using IndexSim.Core.Settings;

namespace IndexSim.Devices.Flash.Gc;

/// <summary>The settings of a policy that chooses which erase block a drive collects, and its factory.</summary>
public abstract record FlashGcSettings : PolicySettings
{
    public sealed override string Family => "flash GC policy";

    /// <summary>Makes the policy for one drive.</summary>
    public abstract FlashGcPolicy Create();

    /// <summary>
    /// How much more flash the policy seems to have with erase blocks of this size than with very large ones, as a
    /// factor. A miniature's blocks are smaller than the real ones, so its spare area is trimmed to make up for that.
    /// </summary>
    public virtual double GainFromSmallBlocks(long blockSize, long indirectionUnit) => 1;

    internal static FlashGcSettings Of(FlashGc gc) => gc == FlashGc.Fifo ? new FifoFlashGc() : new GreedyFlashGc();
}
