using IndexSim.Core.Caching;

namespace IndexSim.Core;

/// <summary>
/// A cache of items of any size. There is no lookup table: an item's owner keeps the frame number that it was given,
/// and the frame remembers the item's id, so a stale number is simply a miss.
/// </summary>
public sealed class Cache
{
    // An owner numbers its pages or blocks within this many bits, which is more than any simulated file has.
    private const int IdBitsPerOwner = 28;

    private readonly Func<long> _capacity;
    private readonly CacheReplacement _replacement;
    private long _lastOwner;

    /// <inheritdoc cref="Cache(CachePolicySettings, Func{long})"/>
    public Cache(CachePolicy policy, Func<long> capacity)
        : this(CachePolicySettings.Of(policy), capacity) { }

    /// <param name="policy">Which item leaves.</param>
    /// <param name="capacity">The cache's size in the miniature, which may change as other structures grow.</param>
    public Cache(CachePolicySettings policy, Func<long> capacity)
    {
        _capacity = capacity;
        _replacement = policy.Create(this);
    }

    /// <summary>The frames in the order that the policy keeps.</summary>
    public FrameQueues Queues { get; } = new();

    /// <summary>Called with a frame's number before its item is evicted.</summary>
    public Action<int>? Evicting { get; set; }

    public GhostList? Ghosts { get; init; }

    public long Bytes { get; private set; }

    /// <summary>
    /// Under midpoint insertion, the most of the cache that the young list may take. The default leaves the 37% of
    /// InnoDB's innodb_old_blocks_pct.
    /// </summary>
    public double YoungShare { get; set; } = 0.63;

    /// <summary>
    /// The share of the cache's memory that is left for items once their descriptors are paid for. It is above 1 if the
    /// engine takes more than it was given.
    /// </summary>
    public double UsableShare { get; set; } = 1;

    /// <summary>Bytes that the owner keeps for other uses. They never take more than half of the cache.</summary>
    public long Reserved { get; set; }

    /// <summary>The bytes that items may take.</summary>
    public long Capacity => Math.Max(0, WholeCapacity - Lent);

    /// <summary>The capacity with what is lent to a <see cref="MetadataCache"/>.</summary>
    public long WholeCapacity
    {
        get
        {
            long usable = UsableShare == 1 ? _capacity() : (long)(_capacity() * UsableShare);
            return usable - Math.Min(Reserved, usable / 2);
        }
    }

    internal long Lent { get; set; }

    /// <summary>The first of 2^28 ids that nothing else in this cache has had.</summary>
    public long NewIds() => ++_lastOwner << IdBitsPerOwner;

    public bool Holds(int frame, long id) => Queues[frame].Id == id;

    /// <summary>Starts loading a frame that is about to be asked for. That only speeds the simulator up.</summary>
    public void PrefetchFrame(int frame) => Queues.PrefetchFrame(frame);

    /// <summary>Returns whether the frame still holds the item, and if so notes the use.</summary>
    public bool Touch(int frame, long id)
    {
        if (!Holds(frame, id))
        {
            return false;
        }

        _replacement.Touched(frame);
        return true;
    }

    /// <summary>
    /// Makes room for an item and returns its frame. The newest item stays even if it is larger than the cache.
    /// </summary>
    public int Add(long id, int size)
    {
        Ghosts?.Missed(id);
        long room = Capacity - size;
        while (Bytes > room && Bytes > 0)
        {
            Evict(_replacement.Victim(), room);
        }

        int frame = Queues.Add(id, size);
        Bytes += size;
        _replacement.Added(frame);
        return frame;
    }

    /// <summary>The read that is filling a frame, for others to wait on.</summary>
    public ref Token Loading(int frame) => ref Queues[frame].Loading;

    /// <summary>Evicts an item ahead of its turn.</summary>
    public void Evict(int frame) => Evict(frame, Capacity - Queues[frame].Size);

    public void Remove(int frame)
    {
        _replacement.Removing(frame);
        Bytes -= Queues[frame].Size;
        Queues.Remove(frame);
    }

    /// <summary>Forgets every item without evicting it.</summary>
    public void Clear()
    {
        for (int frame = FrameQueues.Count; frame < Queues.End; frame++)
        {
            if (Queues[frame].Id != 0)
            {
                Remove(frame);
            }
        }
    }

    private void Evict(int victim, long room)
    {
        // Without this, a plug-in's mistake would make the loop that calls it run for ever.
        if (Queues[victim].Id == 0)
        {
            throw new CaseStoppedException(Status.Unsupported, "The cache policy chose a frame that holds no item.");
        }

        Evicting?.Invoke(victim);
        Ghosts?.Evicted(Queues[victim].Id, Queues[victim].Size, room);
        Remove(victim);
    }
}
