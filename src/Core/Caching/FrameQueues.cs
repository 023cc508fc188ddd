namespace IndexSim.Core.Caching;

/// <summary>
/// A cache's frames, each in one of a few queues that run from the newest to the oldest. The links lie in the frames
/// themselves, so that a hit touches little of the simulator's own memory.
/// </summary>
public sealed class FrameQueues
{
    /// <summary>How many queues there are. It is enough for 2Q, ARC and S3-FIFO.</summary>
    public const int Count = 4;

    /// <summary>Stands for no frame. It is never an item's.</summary>
    public const int None = 0;

    private readonly Stack<int> _free = new();

    // Each queue is a circular list, and the first frames are their heads.
    private Frame[] _frames = [.. Enumerable.Range(0, Count).Select(head => new Frame { Newer = head, Older = head })];

    internal FrameQueues() { }

    /// <summary>One more than the highest frame number so far.</summary>
    internal int End { get; private set; } = Count;

    internal ref Frame this[int frame] => ref _frames[frame];

    /// <summary>The frame at the back of a queue, or <see cref="None"/> if it is empty.</summary>
    public int Oldest(int queue) => Newer(queue);

    /// <summary>The frame at the front of a queue, or <see cref="None"/> if it is empty.</summary>
    public int Newest(int queue) => _frames[queue].Older < Count ? None : _frames[queue].Older;

    /// <summary>The next frame towards the front of its queue, or <see cref="None"/>.</summary>
    public int Newer(int frame)
    {
        int newer = _frames[frame].Newer;
        return newer < Count ? None : newer;
    }

    /// <summary>The bytes that a frame's item takes.</summary>
    public int SizeOf(int frame) => _frames[frame].Size;

    /// <summary>A number that the policy keeps with the item, such as a count of its uses.</summary>
    public ref int Mark(int frame) => ref _frames[frame].Mark;

    public void MoveToFront(int frame, int queue)
    {
        Frame[] frames = _frames;
        ref Frame item = ref frames[frame];
        Unlink(ref item);
        item.Newer = queue;
        item.Older = frames[queue].Older;
        frames[item.Older].Newer = frame;
        frames[queue].Older = frame;
    }

    public void MoveToBack(int frame, int queue)
    {
        ref Frame item = ref _frames[frame];
        Unlink(ref item);
        item.Older = queue;
        item.Newer = _frames[queue].Newer;
        _frames[item.Newer].Older = frame;
        _frames[queue].Newer = frame;
    }

    internal void PrefetchFrame(int frame) => Prefetch.Item(_frames, frame);

    internal int Add(long id, int size)
    {
        if (!_free.TryPop(out int frame))
        {
            frame = End++;
            Arrays.Reserve(ref _frames, End);
        }

        _frames[frame] = new Frame
        {
            Id = id,
            Size = size,
            Newer = frame,
            Older = frame,
        };
        MoveToFront(frame, queue: 0);
        return frame;
    }

    internal void Remove(int frame)
    {
        ref Frame item = ref _frames[frame];
        Unlink(ref item);
        item.Id = 0;
        _free.Push(frame);
    }

    private void Unlink(ref Frame item)
    {
        _frames[item.Newer].Older = item.Older;
        _frames[item.Older].Newer = item.Newer;
    }

    internal struct Frame
    {
        /// <summary>0 if the frame is free.</summary>
        public long Id;
        public Token Loading;
        public int Size;
        public int Newer;
        public int Older;
        public int Mark;
    }
}
