using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// The thread that writes pages back, in parallel batches. It stays a little ahead of eviction, so that a miss finds a free
/// frame; when it falls behind, the client that needs the frame writes the page itself.
/// </summary>
internal sealed class PageCleaner : IWorker
{
    // InnoDB's doublewrite buffer holds 128 pages. Like a drive's write buffer, a batch does not shrink in a miniature.
    private const int LargestBatch = 128;
    private const int SmallestEvictionBatch = 32;
    private const int MostBehind = 2 * LargestBatch;

    private readonly BufferPool _pool;
    private readonly Steps _steps;
    private readonly Queue<PageWrite> _evicted = new();
    private readonly List<PageWrite> _batch = [];

    public PageCleaner(BufferPool pool)
    {
        _pool = pool;
        _steps = pool.Store.Context.Steps;
        pool.Store.Context.Background.Add(this);
    }

    public string Pool => "pageCleaner";

    /// <summary>The oldest log position that the checkpoint writes in flight still need.</summary>
    public long OldestInFlight { get; private set; } = long.MaxValue;

    public bool HasCheckpointed { get; private set; }

    public void WriteBehind(PageWrite write)
    {
        if (_evicted.Count >= MostBehind)
        {
            write.File.Write(write.Page, write.Cause);
            return;
        }

        _evicted.Enqueue(write);
        if (_evicted.Count >= SmallestEvictionBatch)
        {
            _pool.Store.Context.Background.Wake();
        }
    }

    public bool Work()
    {
        OldestInFlight = long.MaxValue;
        _batch.Clear();
        while (_batch.Count < LargestBatch && _pool.IsCheckpointDue)
        {
            _batch.Add(_pool.CleanOldest());
            OldestInFlight = _batch[0].Since;
            HasCheckpointed = true;
        }

        if (_batch.Count == 0 && _evicted.Count < SmallestEvictionBatch)
        {
            return false;
        }

        while (_batch.Count < LargestBatch && _evicted.TryDequeue(out PageWrite write))
        {
            _batch.Add(write);
        }

        _steps.BeginGroup();
        foreach (PageWrite write in _batch)
        {
            write.File.Write(write.Page, write.Cause);
        }

        _steps.EndGroup();
        return true;
    }
}
