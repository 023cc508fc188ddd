using IndexSim.Core;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// Measures how long an item stays in a cache after its last use, whatever the policy, by leaving a one-byte item there
/// again and again. Time is counted in evictions.
/// </summary>
/// <param name="cache">The cache.</param>
/// <param name="isReused">Whether the item is used a second time, for which many policies keep it longer.</param>
internal sealed class CacheProbe(Cache cache, bool isReused)
{
    // One stay is a rough measure in a small cache, so about this many are averaged. The number is assumed.
    private const double StaysAveraged = 8;

    private readonly long _id = cache.NewIds();
    private int _frame;
    private long _addedAt;
    private double? _meanStay;

    /// <summary>It is infinite until the item has been evicted once.</summary>
    public double Stay => _meanStay ?? double.PositiveInfinity;

    public void AddIfGone(long now)
    {
        if (cache.Holds(_frame, _id))
        {
            return;
        }

        _frame = cache.Add(_id, 1);
        _addedAt = now;
        if (isReused)
        {
            cache.Touch(_frame, _id);
        }
    }

    /// <summary>Returns whether the frame that is being evicted holds this item.</summary>
    public bool NoteEviction(int frame, long now)
    {
        if (!cache.Holds(frame, _id))
        {
            return false;
        }

        double stay = now - _addedAt;
        double mean = _meanStay ?? stay;
        _meanStay = mean + ((stay - mean) / StaysAveraged);
        return true;
    }
}
