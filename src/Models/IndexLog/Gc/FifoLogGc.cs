using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.IndexLog.Gc;

[Component("fifo", "Collects the oldest segment")]
internal sealed record FifoLogGc : LogGcSettings
{
    public override string ComparedWith => "the closed form for uniform overwrites";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override LogGcPolicy Create() => new Policy();

    private sealed class Policy : LogGcPolicy
    {
        private readonly Queue<ISealedSegment> _oldestFirst = new();

        public override void Add(ISealedSegment segment) => _oldestFirst.Enqueue(segment);

        public override ISealedSegment Peek() => _oldestFirst.Peek();

        public override ISealedSegment Take() => _oldestFirst.Dequeue();
    }
}
