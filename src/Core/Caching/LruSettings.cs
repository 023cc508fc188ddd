using IndexSim.Core.Stores;

namespace IndexSim.Core.Caching;

[Component("lru", "Evicts the item that was used least recently")]
internal sealed record LruSettings : CachePolicySettings
{
    public override string ComparedWith => "the block cache of RocksDB 8.5.3";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override CacheReplacement Create(Cache cache) => new Lru(cache.Queues);

    private sealed class Lru(FrameQueues queues) : CacheReplacement
    {
        public override void Touched(int frame) => queues.MoveToFront(frame, queue: 0);

        public override int Victim() => queues.Oldest(queue: 0);
    }
}
