using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Devices.Flash.Gc;

[Component("greedy", "Collects the erase block with the fewest live pages")]
internal sealed record GreedyFlashGc : FlashGcSettings
{
    public override string ComparedWith => "closed forms for uniform writes, and published measurements of real drives";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override FlashGcPolicy Create() => new Policy();

    // With B units to a block, greedy GC does as well as FIFO would with 1 / 2B more flash.
    public override double GainFromSmallBlocks(long blockSize, long indirectionUnit) =>
        1 + (indirectionUnit / (2.0 * blockSize));

    private sealed class Policy : FlashGcPolicy
    {
        // An empty block would be taken first, so erasing it at once changes nothing but the simulator's memory.
        public override bool ErasesEmptyBlocksAtOnce => true;

        public override int Victim(EraseBlocks blocks) => blocks.Emptiest();
    }
}
