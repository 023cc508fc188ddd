using IndexSim.Core.Stores;

namespace IndexSim.Core.Caching;

[Component("midpoint", "New items enter an old list, and reach a protected young list when they are used again")]
internal sealed record MidpointSettings : CachePolicySettings
{
    [Setting(
        "The share of the cache that is kept for items used only once. InnoDB's default is 37%.",
        Unit.Share,
        Min = 0.05,
        Max = 0.95
    )]
    public double OldPageShare { get; init; } = 0.37;

    public override string ComparedWith => "the buffer pool of InnoDB in MariaDB 10.11";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override CacheReplacement Create(Cache cache)
    {
        cache.YoungShare = 1 - OldPageShare;
        return new MidpointInsertion(cache);
    }

    /// <summary>An item's mark is the queue that it is in.</summary>
    private sealed class MidpointInsertion(Cache cache) : CacheReplacement
    {
        private const int Old = 0;
        private const int Young = 1;

        private readonly FrameQueues _queues = cache.Queues;
        private long _youngBytes;

        // The old list never has more than its share, so the first items of an empty cache are young.
        public override void Added(int frame)
        {
            if (_youngBytes + _queues.SizeOf(frame) <= cache.YoungShare * cache.Bytes)
            {
                Touched(frame);
            }
        }

        public override void Touched(int frame)
        {
            _queues.MoveToFront(frame, Young);
            if (_queues.Mark(frame) == Young)
            {
                return;
            }

            _queues.Mark(frame) = Young;
            _youngBytes += _queues.SizeOf(frame);
            double limit = cache.YoungShare * cache.Capacity;
            while (_youngBytes > limit)
            {
                Demote(_queues.Oldest(Young));
            }
        }

        public override int Victim()
        {
            int oldest = _queues.Oldest(Old);
            return oldest == FrameQueues.None ? _queues.Oldest(Young) : oldest;
        }

        public override void Removing(int frame)
        {
            if (_queues.Mark(frame) == Young)
            {
                _youngBytes -= _queues.SizeOf(frame);
            }
        }

        private void Demote(int frame)
        {
            _queues.Mark(frame) = Old;
            _youngBytes -= _queues.SizeOf(frame);
            _queues.MoveToFront(frame, Old);
        }
    }
}
