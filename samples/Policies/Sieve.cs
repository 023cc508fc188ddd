using IndexSim.Core;
using IndexSim.Core.Caching;

namespace IndexSim.Samples;

/// <summary>A cache policy: SIEVE (Zhang et al., NSDI 2024). A hit only marks its item, and moves nothing.</summary>
[Component("sieve", "A hand moves from old items to new, and evicts the first that has not been used")]
public sealed record SieveSettings : CachePolicySettings
{
    [Setting("How many uses an item can save up against the hand. The paper's is 1.", Min = 1, Max = 100)]
    public int MaxUses { get; init; } = 1;

    public override CacheReplacement Create(Cache cache) => new Sieve(cache.Queues, MaxUses);
}

internal sealed class Sieve(FrameQueues queues, int maxUses) : CacheReplacement
{
    private int _hand = FrameQueues.None;

    public override void Touched(int frame) => queues.Mark(frame) = Math.Min(queues.Mark(frame) + 1, maxUses);

    public override int Victim()
    {
        while (true)
        {
            if (_hand == FrameQueues.None)
            {
                _hand = queues.Oldest(queue: 0);
            }

            if (queues.Mark(_hand) == 0)
            {
                return _hand;
            }

            queues.Mark(_hand)--;
            _hand = queues.Newer(_hand);
        }
    }

    // The hand must not be left on a frame that is free.
    public override void Removing(int frame)
    {
        if (frame == _hand)
        {
            _hand = queues.Newer(frame);
        }
    }
}
