using IndexSim.Core;
using IndexSim.Core.Caching;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// InnoDB's list of cached pages, as in buf0lru.cc. A page that is read enters at the border between the young part and
/// the old. The border follows the list's length, so a batch of evictions makes the last young pages old, and the reads
/// that fill the gap make the newest old pages young. A frame's mark is the part that it is in.
/// </summary>
internal sealed class InnoDbList(Cache cache, InnoDbList.Settings settings) : CacheReplacement
{
    public const int Old = 0;
    public const int Young = 1;
    private const int Aside = 2;

    private readonly FrameQueues _queues = cache.Queues;
    private long _length;
    private long _oldLength;

    public override void Added(int frame)
    {
        _length++;
        _oldLength++;
        if (_length <= settings.LeastLength)
        {
            Touched(frame);
            return;
        }

        // The page goes in behind the one at the border, so it is never the one that crosses.
        _queues.MoveToFront(frame, Aside);
        MoveBorder();
        _queues.MoveToFront(frame, Old);
    }

    public override void Touched(int frame)
    {
        MakeYoung(frame);
        MoveBorder();
    }

    public override int Victim() => _queues.Oldest(_oldLength > 0 ? Old : Young);

    // The frame is still linked, so the border catches up at the next change.
    public override void Removing(int frame)
    {
        _length--;
        _oldLength -= _queues.Mark(frame) == Old ? 1 : 0;
    }

    private void MakeYoung(int frame)
    {
        _oldLength -= _queues.Mark(frame) == Old ? 1 : 0;
        _queues.Mark(frame) = Young;
        _queues.MoveToFront(frame, Young);
    }

    private void MoveBorder()
    {
        bool hasOldPart = _length >= settings.LeastLength;
        long share = (long)Math.Round((1 - cache.YoungShare) * _length);
        long least = hasOldPart ? share - settings.Tolerance : 0;
        long most = hasOldPart ? share + settings.Tolerance : 0;
        for (; _oldLength < least; _oldLength++)
        {
            int frame = _queues.Oldest(Young);
            _queues.Mark(frame) = Old;
            _queues.MoveToFront(frame, Old);
        }

        for (; _oldLength > most && _queues.Newest(Old) != FrameQueues.None; _oldLength--)
        {
            int frame = _queues.Newest(Old);
            _queues.Mark(frame) = Young;
            _queues.MoveToBack(frame, Young);
        }
    }

    /// <summary>Only InnoDB's pool has this policy, so no scenario can name it.</summary>
    internal sealed record Settings : CachePolicySettings
    {
        /// <summary>BUF_LRU_OLD_MIN_LEN: a shorter list has no old part.</summary>
        public long LeastLength { get; private init; } = 512;

        /// <summary>BUF_LRU_OLD_TOLERANCE: the old part may be this many pages from its share.</summary>
        public long Tolerance { get; private init; } = 20;

        public Settings In(PageMiniature miniature) =>
            new() { LeastLength = miniature.Frames(LeastLength), Tolerance = miniature.WholeFrames(Tolerance) };

        public override CacheReplacement Create(Cache cache) => new InnoDbList(cache, this);
    }
}
