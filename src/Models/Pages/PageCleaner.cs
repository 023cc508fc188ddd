using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// The thread that writes pages back, in parallel batches. It stays a little ahead of eviction, so that a miss finds a
/// free frame; when it falls behind, the client that needs the frame waits, or writes the page itself.
/// </summary>
internal sealed class PageCleaner : IWorker
{
    // InnoDB's doublewrite buffer holds 128 pages. Like a drive's write buffer, a batch does not shrink in a miniature.
    public const int LargestBatch = 128;

    private readonly BufferPool _pool;
    private readonly Steps _steps;

    private readonly List<PageWrite> _batch = [];
    private readonly IFile? _doublewrite;
    private readonly Neighbours? _neighbours;
    private double _budget;

    public PageCleaner(BufferPool pool)
    {
        _pool = pool;
        _steps = pool.Store.Context.Steps;
        Evicted = new EvictionQueue(pool.Store.Context, pool.Settings);
        _neighbours = Neighbours.For(pool);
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

    public EvictionQueue Evicted { get; }

    public bool HasCheckpointed { get; private set; }

    /// <summary>Whether to write the oldest dirty page before the log needs that.</summary>
    public bool MayWriteEarly =>
        (_budget >= 1 && _steps.IsTimed && _pool.IsLogAging)
        || (_pool.IsTooDirty && (_pool.Settings.CleanerIops is null || HasBudget));

    // The budget comes from a timer, so count mode has none. The warm-up of a timed run does without it.
    private bool HasBudget => _pool.Store.Context.HasClock && (_budget >= 1 || !_steps.IsTimed);

    public void WriteBehind(PageWrite write)
    {
        if (Evicted.IsFull)
        {
            WriteCopies([write]);
            write.File.Write(write.Page, write.Cause);
            return;
        }

        if (_neighbours is null)
        {
            Evicted.Add(write);
            return;
        }

        foreach (PageWrite one in _neighbours.Around(write))
        {
            Evicted.Add(one);
        }
    }

    public bool Work()
    {
        OldestInFlight = long.MaxValue;
        _batch.Clear();
        while (_batch.Count < LargestBatch && _pool.IsCheckpointDue)
        {
            _budget = Math.Max(0, _budget - TakeOldest());
            HasCheckpointed = true;
        }

        while (_batch.Count < LargestBatch && MayWriteEarly)
        {
            _budget = Math.Max(0, _budget - TakeOldest());
        }

        if (_batch.Count == 0 && !Evicted.IsDue)
        {
            return false;
        }

        while (_batch.Count < LargestBatch && Evicted.TryTake(out PageWrite write))
        {
            _batch.Add(write);
        }

        bool hasCopies = WriteCopies(CollectionsMarshal.AsSpan(_batch));
        _steps.BeginGroup();
        foreach (PageWrite write in _batch)
        {
            write.File.Write(write.Page, write.Cause);
        }

        _steps.EndGroup();

        // The copies may not be overwritten until the pages are durable. One flush covers every file of the device.
        if (hasCopies)
        {
            _doublewrite!.Sync();
        }

        Evicted.EndBatch();
        return true;
    }

    // Returns how many pages that adds to the batch.
    private int TakeOldest()
    {
        PageWrite oldest = _pool.CleanOldest();
        OldestInFlight = Math.Min(OldestInFlight, oldest.Since);
        if (_neighbours?.Around(oldest) is not { } run)
        {
            _batch.Add(oldest);
            return 1;
        }

        _batch.AddRange(run);
        return run.Count;
    }

    // Only a fraction of a page carries over, so an idle spell does not pay for a burst.
    private void Grant(double pages)
    {
        _budget = (_budget % 1) + pages;
        if (MayWriteEarly)
        {
            _pool.Store.Context.Background.Wake();
        }
    }

    // A page that is new, or has been logged whole, needs no copy: the log alone can rebuild it. InnoDB pads a table's
    // compressed page to a whole slot of the buffer. Returns whether there were any copies.
    private bool WriteCopies(ReadOnlySpan<PageWrite> writes)
    {
        if (_doublewrite is null)
        {
            return false;
        }

        long bytes = 0;
        foreach (PageWrite write in writes)
        {
            if (!write.File.IsNew(write.Page))
            {
                bytes += _pool.Uncompressed is null ? write.File.StoredSize : _pool.Settings.PageSize;
            }
        }

        if (bytes > 0)
        {
            _doublewrite.Write(0, (int)Math.Min(bytes, Size.GiB), Cause.Doublewrite);
            _doublewrite.Sync();
        }

        return bytes > 0;
    }
}
