using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Devices.Flash.Gc;

[Component("fifo", "Collects the oldest erase block")]
internal sealed record FifoFlashGc : FlashGcSettings
{
    public override string ComparedWith => "the closed form for uniform writes";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override FlashGcPolicy Create() => new Policy();

    private sealed class Policy : FlashGcPolicy
    {
        private readonly Queue<int> _oldestFirst = new();

        public override void Sealed(int block) => _oldestFirst.Enqueue(block);

        public override int Victim(EraseBlocks blocks) => _oldestFirst.Dequeue();
    }
}
