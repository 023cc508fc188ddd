namespace IndexSim.Core;

public enum CachePolicy
{
    Lru,

    /// <summary>
    /// New items enter the old part of the list and reach the young part when touched again, as in InnoDB.
    /// </summary>
    Midpoint,

    /// <summary>A hand sweeps use counts down and evicts at zero, as in PostgreSQL.</summary>
    Clock,
}

/// <summary>
/// Replacement among items of any size. There is no lookup table: an item's owner keeps the frame number that it was
/// given, and the frame remembers the item's id, so a stale number is simply a miss.
/// </summary>
/// <param name="policy">Which item leaves.</param>
/// <param name="capacity">The cache's size in bytes, which may change as other structures grow.</param>
public sealed class Cache(CachePolicy policy, Func<long> capacity)
{
    // PostgreSQL's BM_MAX_USAGE_COUNT.
    private const int MaxUses = 5;

    // Frames 0 and 1 head two circular lists, most recent first. Only midpoint insertion uses the young one.
    private const int Old = 0;
    private const int Young = 1;

    private readonly Stack<int> _free = new();
    private Frame[] _frames = [new() { Newer = Old, Older = Old }, new() { Newer = Young, Older = Young }];
    private int _frameCount = 2;
    private long _youngBytes;
    private long _lastOwner;

    /// <summary>Called with a frame's number before its item is evicted.</summary>
    public Action<int>? Evicting { get; set; }

    public GhostList? Ghosts { get; init; }

    public long Bytes { get; private set; }

    /// <summary>The most of the cache that the young list may take. InnoDB's innodb_old_blocks_pct is 37.</summary>
    public double YoungShare { get; set; } = 0.63;

    /// <summary>The share of the cache's memory that is left for items once their descriptors are paid for.</summary>
    public double UsableShare { get; set; } = 1;

    /// <summary>Bytes that the owner keeps for other uses. They never take more than half of the cache.</summary>
    public long Reserved { get; set; }

    /// <summary>The bytes that items may take.</summary>
    public long Capacity
    {
        get
        {
            long usable = UsableShare < 1 ? (long)(capacity() * UsableShare) : capacity();
            return usable - Math.Min(Reserved, usable / 2);
        }
    }

    /// <summary>The first of 2^28 ids that nothing else in this cache has had.</summary>
    public long NewIds() => ++_lastOwner << 28;

    public bool Holds(int frame, long id) => _frames[frame].Id == id;

    /// <summary>Returns whether the frame still holds the item, and if so notes the use.</summary>
    public bool Touch(int frame, long id)
    {
        ref Frame item = ref _frames[frame];
        if (item.Id != id)
        {
            return false;
        }

        if (policy == CachePolicy.Clock)
        {
            item.Uses = (byte)Math.Min(item.Uses + 1, MaxUses);
        }
        else if (policy == CachePolicy.Lru)
        {
            MoveToFront(frame, Old);
        }
        else
        {
            Promote(frame);
        }

        return true;
    }

    /// <summary>
    /// Makes room for an item and returns its frame. The newest item stays even if it is larger than the cache.
    /// </summary>
    public int Add(long id, int size)
    {
        Ghosts?.Missed(id);
        for (long room = Capacity - size; Bytes > room && Bytes > 0; )
        {
            int victim = Victim();
            Evicting?.Invoke(victim);
            Ghosts?.Evicted(_frames[victim].Id, _frames[victim].Size, room);
            Remove(victim);
        }

        if (!_free.TryPop(out int frame))
        {
            frame = _frameCount++;
            Arrays.Reserve(ref _frames, _frameCount);
        }

        _frames[frame] = new Frame
        {
            Id = id,
            Size = size,
            Uses = 1,
            Newer = frame,
            Older = frame,
        };
        MoveToFront(frame, Old);
        Bytes += size;
        return frame;
    }

    /// <summary>The read that is filling a frame, for others to wait on.</summary>
    public ref Token Loading(int frame) => ref _frames[frame].Loading;

    public void Remove(int frame)
    {
        ref Frame item = ref _frames[frame];
        Unlink(ref item);
        Bytes -= item.Size;
        _youngBytes -= item.IsYoung ? item.Size : 0;
        item.Id = 0;
        _free.Push(frame);
    }

    /// <summary>Forgets every item without evicting it.</summary>
    public void Clear()
    {
        for (int frame = Young + 1; frame < _frameCount; frame++)
        {
            if (_frames[frame].Id != 0)
            {
                Remove(frame);
            }
        }
    }

    private int Victim()
    {
        int last = _frames[Old].Newer;
        while (policy == CachePolicy.Clock && _frames[last].Uses > 0)
        {
            _frames[last].Uses--;
            MoveToFront(last, Old);
            last = _frames[Old].Newer;
        }

        return last == Old ? _frames[Young].Newer : last;
    }

    private void Promote(int frame)
    {
        MoveToFront(frame, Young);
        if (_frames[frame].IsYoung)
        {
            return;
        }

        _frames[frame].IsYoung = true;
        _youngBytes += _frames[frame].Size;
        for (double limit = YoungShare * Capacity; _youngBytes > limit; )
        {
            int last = _frames[Young].Newer;
            _frames[last].IsYoung = false;
            _youngBytes -= _frames[last].Size;
            MoveToFront(last, Old);
        }
    }

    private void MoveToFront(int frame, int list)
    {
        Frame[] frames = _frames;
        ref Frame item = ref frames[frame];
        Unlink(ref item);
        item.Newer = list;
        item.Older = frames[list].Older;
        frames[item.Older].Newer = frame;
        frames[list].Older = frame;
    }

    private void Unlink(ref Frame item)
    {
        _frames[item.Newer].Older = item.Older;
        _frames[item.Older].Newer = item.Newer;
    }

    private struct Frame
    {
        public long Id;
        public Token Loading;
        public int Size;
        public int Newer;
        public int Older;
        public byte Uses;
        public bool IsYoung;
    }
}
