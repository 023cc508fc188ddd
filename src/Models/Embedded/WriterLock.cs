using IndexSim.Core;

namespace IndexSim.Models.Embedded;

/// <summary>
/// Lets one operation write at a time, in the order in which they came. An operation that writes takes the lock before
/// its first read, and holds it until its last write or its commit has ended. Readers pass by.
/// </summary>
/// <remarks>It has to be the last part of its store, so that it is released after the others have committed.</remarks>
internal sealed class WriterLock : IStorePart
{
    private readonly Steps _steps;
    private readonly Background _background;
    private readonly Queue<Duration> _arrivals = new();
    private readonly Watermark _taken;
    private readonly Watermark _used;
    private Token _released;
    private long _holder = -1;
    private Duration _countedUntil;

    public WriterLock(StoreContext context)
    {
        _steps = context.Steps;
        _background = context.Background;
        Resource writer = _background.AddLock(new Resource("writer"));

        // A writer that was queued has the lock from the last release on, though it takes time to wake.
        _taken = _background.NewProbe(() =>
        {
            _countedUntil = Duration.Max(_countedUntil, _arrivals.Dequeue());
        });
        _used = _background.NewProbe(() =>
        {
            writer.Busy += _background.Now - _countedUntil;
            _countedUntil = _background.Now;
        });
    }

    /// <summary>The same index, with the lock around its calls.</summary>
    public IIndex Guard<T>(T index)
        where T : IIndex, ISelfChecking => new GuardedIndex<T>(this, index);

    public void Commit() => Release();

    private void Take()
    {
        if (_steps.IsWriting && _holder != _steps.Turn)
        {
            _holder = _steps.Turn;
            _arrivals.Enqueue(_background.Now);
            _steps.Wait(_released);
            _steps.Raise(_taken, 0);
        }
    }

    // An operation is applied whole, so the next writer sees only the last of its releases.
    private void Release()
    {
        _steps.Raise(_used, 0);
        _released = _steps.Mark();
    }

    private sealed class GuardedIndex<T>(WriterLock writer, T index) : IIndex, ISelfChecking
        where T : IIndex, ISelfChecking
    {
        public bool Get(long key, out Entry entry)
        {
            writer.Take();
            return index.Get(key, out entry);
        }

        public void Put(long key, Entry entry)
        {
            writer.Take();
            index.Put(key, entry);
            writer.Release();
        }

        public void Delete(long key)
        {
            writer.Take();
            index.Delete(key);
            writer.Release();
        }

        public void Seek(long key)
        {
            writer.Take();
            index.Seek(key);
        }

        public bool Next(out long key, out Entry entry) => index.Next(out key, out entry);

        public IndexShape Describe() => index.Describe();

        public IReadOnlyList<PictureRow> Draw() => index.Draw();

        public void CheckInvariants() => index.CheckInvariants();
    }
}
