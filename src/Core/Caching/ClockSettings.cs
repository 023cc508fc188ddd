using IndexSim.Core.Stores;

namespace IndexSim.Core.Caching;

[Component("clock", "A hand sweeps use counts down, and evicts the first item at zero")]
internal sealed record ClockSettings : CachePolicySettings
{
    public override string ComparedWith => "the shared buffers of PostgreSQL 15";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override CacheReplacement Create(Cache cache) => new ClockSweep(cache.Queues);

    /// <summary>The hand is at the back of the queue, and an item that it passes goes round to the front.</summary>
    private sealed class ClockSweep(FrameQueues queues) : CacheReplacement
    {
        // PostgreSQL's BM_MAX_USAGE_COUNT.
        private const int MostUses = 5;

        public override void Added(int frame) => queues.Mark(frame) = 1;

        public override void Touched(int frame) => queues.Mark(frame) = Math.Min(queues.Mark(frame) + 1, MostUses);

        public override int Victim()
        {
            int hand = queues.Oldest(queue: 0);
            while (queues.Mark(hand) > 0)
            {
                queues.Mark(hand)--;
                queues.MoveToFront(hand, queue: 0);
                hand = queues.Oldest(queue: 0);
            }

            return hand;
        }
    }
}
