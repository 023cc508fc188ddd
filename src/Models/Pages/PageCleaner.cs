using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// The thread that writes pages back, in parallel batches. It stays a little ahead of eviction, so that a miss finds a
/// free frame; when it falls behind, the client that needs the frame writes the page itself.
/// </summary>
internal sealed class PageCleaner : IWorker
{
    // InnoDB's doublewrite buffer holds 128 pages. Like a drive's write buffer, a batch does not shrink in a miniature.
    public const int LargestBatch = 128;

    // Assumed: evicted pages wait until this many can be written together.
    private const int SmallestEvictionBatch = 32;

    // Assumed: with two whole batches waiting, the thread has fallen behind.
    private const int MostBehind = 2 * LargestBatch;

    private readonly BufferPool _pool;
    private readonly Steps _steps;
    private readonly Queue<PageWrite> _evicted = new();
    private readonly List<PageWrite> _batch = [];
    private readonly IFile? _doublewrite;
    private double _budget;

    public PageCleaner(BufferPool pool)
    {
        _pool = pool;
        _steps = pool.Store.Context.Steps;
        pool.Store.Context.Background.Add(this);
        _doublewrite = pool.Settings.Doublewrite ? pool.Store.Context.Files.Create(FileKind.Uncached) : null;
        if (pool.Settings.CleanerIops is { } iops)
        {
            // The real budget is granted once a second. A rate is the same in a miniature, but the second is shorter.
            Duration period = Duration.Max(
                pool.Store.Miniature.Timer(Duration.FromSeconds(1)),
                Duration.FromMilliseconds(1)
            );
            pool.Store.Context.Background.Every(period, () => Grant(iops * period.Seconds));
        }
    }

    public string Pool => "pageCleaner";

    /// <summary>The oldest log position that the checkpoint writes in flight still need.</summary>
    public long OldestInFlight { get; private set; } = long.MaxValue;

    public bool HasCheckpointed { get; private set; }

    public bool MayLowerDirtyShare => _pool.IsTooDirty && (_pool.Settings.CleanerIops is null || HasBudget);

    // The budget comes from a timer, so count mode has none. The warm-up of a timed run does without it.
    private bool HasBudget => _pool.Store.Context.HasClock && (_budget >= 1 || !_steps.IsTimed);

    public void WriteBehind(PageWrite write)
    {
        if (_evicted.Count >= MostBehind)
        {
            WriteCopies([write]);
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

        while (_batch.Count < LargestBatch && MayLowerDirtyShare)
        {
            _batch.Add(_pool.CleanOldest());
            OldestInFlight = _batch[0].Since;
            _budget = Math.Max(0, _budget - 1);
        }

        if (_batch.Count == 0 && _evicted.Count < SmallestEvictionBatch)
        {
            return false;
        }

        while (_batch.Count < LargestBatch && _evicted.TryDequeue(out PageWrite write))
        {
            _batch.Add(write);
        }

        WriteCopies(CollectionsMarshal.AsSpan(_batch));
        _steps.BeginGroup();
        foreach (PageWrite write in _batch)
        {
            write.File.Write(write.Page, write.Cause);
        }

        _steps.EndGroup();
        return true;
    }

    // Only a fraction of a page carries over, so an idle spell does not pay for a burst.
    private void Grant(double pages)
    {
        _budget = (_budget % 1) + pages;
        if (MayLowerDirtyShare)
        {
            _pool.Store.Context.Background.Wake();
        }
    }

    // A page that is new, or has been logged whole, needs no copy: the log alone can rebuild it. InnoDB pads a table's
    // compressed page to a whole slot of the buffer.
    private void WriteCopies(ReadOnlySpan<PageWrite> writes)
    {
        if (_doublewrite is null)
        {
            return;
        }

        long bytes = 0;
        foreach (PageWrite write in writes)
        {
            if (!write.File.IsNew(write.Page))
            {
                bytes += _pool.Uncompressed is null ? write.File.StoredSize : _pool.Settings.PageSize;
            }
        }

        for (long offset = 0; offset < bytes; offset += Size.StreamRequest)
        {
            _doublewrite.Write(offset, (int)Math.Min(bytes - offset, Size.StreamRequest), Cause.Doublewrite);
        }

        if (bytes > 0)
        {
            _doublewrite.Sync();
        }
    }
}
