using IndexSim.Core;

namespace IndexSim.Models.Miniatures;

/// <summary>Says when the real buffer pool would have evicted the pages of a rollback segment.</summary>
/// <remarks>
/// Transactions use the segments in turn, so a real page is used at very even intervals. It is then either always
/// evicted between two uses, or never. The few segments of a miniature are used at ragged intervals, which would blur
/// that threshold and move it. The miniature therefore keeps its own pages cached, and compares the interval of the
/// real ones with the time for which the real pool would keep them.
/// </remarks>
internal sealed class UndoMiniature : Miniature
{
    private readonly CacheProbe _usedOnce;
    private readonly CacheProbe _reused;

    // The count of evictions when each real segment was last used.
    private readonly long[] _lastUse;
    private long _evictions;
    private int _segment;
    private int _usesOfPage;

    // A segment's first pages are used as soon as they are made.
    private PageGroup _headers = new() { Reused = 1 };
    private PageGroup _pages = new() { Reused = 1 };

    public UndoMiniature(StoreContext context, Cache cache, UndoSettings undo)
        : base(context)
    {
        _usedOnce = new CacheProbe(cache, isReused: false);
        _reused = new CacheProbe(cache, isReused: true);
        _lastUse = new long[undo.UndoSegments];
        cache.Evicting += CountEviction;
    }

    // One of the miniature's transactions stands for many, which use this share of the real segments.
    private double ShareOfSegments => Math.Min(1, (double)Scale.Factor / _lastUse.Length);

    /// <summary>Starts a transaction, and returns which of its segment's two pages have to be read again.</summary>
    public (bool Header, bool Page) Begin()
    {
        _usedOnce.AddIfGone(_evictions);
        _reused.AddIfGone(_evictions);
        long interval = _evictions - _lastUse[_segment];
        _lastUse[_segment] = _evictions;
        _segment = (_segment + 1) % _lastUse.Length;
        _usesOfPage = 0;
        return (Use(ref _headers, interval), Use(ref _pages, interval));
    }

    /// <summary>The transaction has written a row's undo. A second row uses the page again.</summary>
    public void UsePage()
    {
        _usesOfPage++;
        if (_usesOfPage == 2)
        {
            Reuse(ref _pages);
        }
    }

    /// <summary>A full undo page has given way to a new one, which has been used only once.</summary>
    public void ReplacePage()
    {
        _pages.Reused *= 1 - ShareOfSegments;
        _usesOfPage = 1;
    }

    private void Reuse(ref PageGroup group) => group.Reused += ShareOfSegments * (1 - group.Reused);

    private bool Use(ref PageGroup group, long interval)
    {
        if (interval <= AtFullSize(_usedOnce.Stay))
        {
            Reuse(ref group);
            return false;
        }

        if (interval > AtFullSize(_reused.Stay))
        {
            group.Reused *= 1 - ShareOfSegments;
            return true;
        }

        // Only the pages that the policy does not favour have gone.
        group.MissesOwed += 1 - group.Reused;
        bool misses = group.MissesOwed >= 1;
        group.MissesOwed -= misses ? 1 : 0;
        return misses;
    }

    private void CountEviction(int frame)
    {
        bool isProbe = _usedOnce.NoteEviction(frame, _evictions) || _reused.NoteEviction(frame, _evictions);
        _evictions += isProbe ? 0 : 1;
    }

    /// <summary>The header pages, or the undo pages, of all the real segments.</summary>
    private struct PageGroup
    {
        /// <summary>The share that have been used again since they entered the pool.</summary>
        public double Reused;
        public double MissesOwed;
    }
}
