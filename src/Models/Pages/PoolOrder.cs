using IndexSim.Core;
using IndexSim.Models.InnoDb;

namespace IndexSim.Models.Pages;

/// <summary>
/// Decides which uses move a page to the young end of the pool. A move takes the pool's mutex, so InnoDB makes few:
/// none until a page has been evicted, and none of a page that it judges to be in the first quarter of the young list.
/// </summary>
internal sealed class PoolOrder
{
    private const double YoungQuarter = 0.25;

    private readonly Cache _cache;
    private readonly PoolClock _clock;
    private readonly Duration _oldPageTime;
    private readonly bool _waitsForSecondUse;
    private readonly int _pageSize;
    private FrameHistory[] _frames = [];
    private long _evictions;

    public PoolOrder(BufferPool pool, PoolOrderSettings settings)
    {
        _cache = pool.Store.Cache;
        _clock = new PoolClock(pool.Store.Context, settings.UntimedOperation);
        _oldPageTime = pool.Store.Miniature.Timer(settings.OldPageTime);
        _waitsForSecondUse = pool.Store.Settings.CachePolicy == CachePolicy.Midpoint;
        _pageSize = pool.Settings.PageSize;
        _cache.Evicting += CountEviction;
        pool.Uncompressed?.Evicting += CountEviction;
    }

    // A page's place is judged by how many pages have been evicted since it was moved.
    private double EvictionsWhileYoung => YoungQuarter * _cache.YoungShare * _cache.Capacity / _pageSize;

    /// <summary>A page has been read, or has been made, in which case it starts at the young end.</summary>
    public void Added(int frame, long id, bool isNew)
    {
        _clock.Update();
        Arrays.Reserve(ref _frames, frame + 1);
        _frames[frame] = new FrameHistory { AddedAt = _clock.Now };
        if (isNew)
        {
            Move(frame, id);
        }
    }

    public void Used(int frame, long id)
    {
        _clock.Update();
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

    private bool IsDueToMove(int frame, FrameHistory history)
    {
        bool isOld = _waitsForSecondUse && _cache.Queues.Mark(frame) == InnoDbList.Old;
        return isOld
            ? _clock.Now - history.AddedAt > _oldPageTime
            : _evictions - history.MovedAt >= EvictionsWhileYoung;
    }

    private void CountEviction(int frame) => _evictions++;

    private struct FrameHistory
    {
        public Duration AddedAt;

        /// <summary>The count of evictions when the page was last moved.</summary>
        public long MovedAt;
    }
}
