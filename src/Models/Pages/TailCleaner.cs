using IndexSim.Core;
using IndexSim.Core.Caching;

namespace IndexSim.Models.Pages;

/// <summary>
/// Frees frames in batches, as MariaDB's page cleaner does. It goes from the pool's old end towards the young one,
/// evicts the clean pages that it meets, and has the dirty ones written. Those stay until a later pass finds them
/// clean.
/// </summary>
internal sealed class TailCleaner
{
    // The cleaner starts when half of its frames are free and stops when all are, so on average three quarters are.
    // A batch is then two thirds of that average.
    public const double BatchPerMeanFree = 2.0 / 3;

    // Assumed: however small the pool, one batch takes no more of it than this.
    private const double LargestShare = 0.25;

    // The queues of a midpoint policy, whose numbers are also the marks of their frames.
    public const int OldList = 0;
    private const int YoungList = 1;

    private readonly BufferPool _pool;
    private readonly Cache _cache;
    private readonly long _mostWrites;
    private readonly long _batchBytes;
    private readonly List<int> _victims = [];

    private readonly HashSet<int> _pinned = [];

    public TailCleaner(BufferPool pool, long mostWrites)
    {
        _pool = pool;
        _cache = pool.Store.Cache;
        _mostWrites = mostWrites;
        _batchBytes = (long)Math.Min(BatchPerMeanFree * _cache.Reserved, LargestShare * _cache.Capacity);
        _cache.Reserved -= _batchBytes / 2;
        _cache.Evicting += Unpin;
    }

    private long FreeBytes => _cache.Capacity - _cache.Bytes;

    /// <summary>If the first pass only writes, the second evicts what it wrote.</summary>
    public void MakeRoom(int bytes)
    {
        for (int pass = 0; pass < 2 && FreeBytes < bytes; pass++)
        {
            Pass(Math.Max(bytes, _batchBytes) - FreeBytes);
        }
    }

    /// <summary>A pinned page drifts to the old end and stays, and each pass writes it if it is dirty.</summary>
    public void Pin(int frame) => _pinned.Add(frame);

    public void Unpin(int frame) => _pinned.Remove(frame);

    private void Pass(long bytesWanted)
    {
        FindVictims(bytesWanted);

        // An eviction may move other frames, so none happens during the walk.
        foreach (int frame in _victims)
        {
            _cache.Evict(frame);
        }
    }

    private void FindVictims(long bytesWanted)
    {
        FrameQueues queues = _cache.Queues;
        long writes = 0;
        _victims.Clear();
        for (int frame = Oldest(); frame != FrameQueues.None && bytesWanted > 0; frame = Newer(frame))
        {
            if (_pool.DirtiedAt(frame) is not null)
            {
                if (writes == _mostWrites)
                {
                    return;
                }

                _pool.WriteBack(frame, Cause.Eviction);
                writes++;
            }
            else if (!_pinned.Contains(frame))
            {
                _victims.Add(frame);
                bytesWanted -= queues.SizeOf(frame);
            }
        }
    }

    private int Oldest()
    {
        int frame = _cache.Queues.Oldest(OldList);
        return frame == FrameQueues.None ? _cache.Queues.Oldest(YoungList) : frame;
    }

    // In a small pool, a pass goes on from the old list into the young one.
    private int Newer(int frame)
    {
        int newer = _cache.Queues.Newer(frame);
        bool endsOldList = newer == FrameQueues.None && _cache.Queues.Mark(frame) == OldList;
        return endsOldList ? _cache.Queues.Oldest(YoungList) : newer;
    }
}
