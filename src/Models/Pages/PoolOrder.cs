using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// Decides which uses move a page to the young end of the pool. A move takes the pool's mutex, so InnoDB makes few:
/// none until a page has been evicted, and none of a page that it judges to be in the first quarter of the young list.
/// </summary>
internal sealed class PoolOrder
{
    // A shorter list has no old part, so every page enters at the young end. It is InnoDB's BUF_LRU_OLD_MIN_LEN.
    private const int ShortList = 512;

    private const double YoungQuarter = 0.25;

    private readonly Cache _cache;
    private readonly Steps _steps;
    private readonly bool _waitsForSecondUse;
    private readonly int _pageSize;
    private FrameHistory[] _frames = [];
    private long _shortListLeft;
    private long _evictions;

    public PoolOrder(BufferPool pool)
    {
        _cache = pool.Store.Cache;
        _steps = pool.Store.Context.Steps;
        _waitsForSecondUse = pool.Store.Settings.CachePolicy == CachePolicy.Midpoint;
        _pageSize = pool.Settings.PageSize;
        _shortListLeft = pool.Miniature.Frames(ShortList);
        _cache.Evicting += CountEviction;
        pool.Uncompressed?.Evicting += CountEviction;
    }

    // A page's place is judged by how many pages have been evicted since it was moved.
    private double EvictionsWhileYoung => YoungQuarter * _cache.YoungShare * _cache.Capacity / _pageSize;

    /// <summary>A page has been read, or has been made, in which case it starts at the young end.</summary>
    public void Added(int frame, long id, bool isNew)
    {
        Arrays.Reserve(ref _frames, frame + 1);
        _frames[frame] = new FrameHistory { AddedIn = _steps.Turn };
        _shortListLeft--;
        if (isNew || _shortListLeft >= 0)
        {
            Move(frame, id);
        }
    }

    public void Used(int frame, long id)
    {
        if (_evictions > 0 && IsDueToMove(frame, _frames[frame]))
        {
            Move(frame, id);
        }
    }

    private void Move(int frame, long id)
    {
        _frames[frame].MovedAt = _evictions;
        _cache.Touch(frame, id);
    }

    // The uses that the operation which read a page makes of it count as one.
    private bool IsDueToMove(int frame, FrameHistory history)
    {
        bool isOld = _waitsForSecondUse && _cache.Queues.Mark(frame) == 0;
        return isOld ? history.AddedIn != _steps.Turn : _evictions - history.MovedAt >= EvictionsWhileYoung;
    }

    private void CountEviction(int frame) => _evictions++;

    private struct FrameHistory
    {
        /// <summary>The operation that brought the page in.</summary>
        public long AddedIn;

        /// <summary>The count of evictions when the page was last moved.</summary>
        public long MovedAt;
    }
}
