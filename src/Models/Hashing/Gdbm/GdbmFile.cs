using IndexSim.Core;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>
/// The reads and writes of one GNU dbm file. Only buckets are cached, and every change is written at once. During the
/// load nothing is, and the whole file is written at its end.
/// </summary>
internal sealed class GdbmFile : IStorePart
{
    private readonly Store _store;
    private readonly Steps _steps;
    private readonly IFile _file;
    private readonly FileSpace _space;
    private readonly Extent _header;
    private long _writtenLength;
    private bool _isUnsynced;
    private bool _isSyncDue;

    public GdbmFile(Store store, FileSpace space, int blockSize)
    {
        _store = store;
        _steps = store.Context.Steps;
        _file = store.Context.Files.Create();
        _space = space;
        _header = space.Grow(blockSize);
        store.Add(this);
        if (store.Settings.Sync == SyncPolicy.Interval)
        {
            store.Context.Background.Every(store.Settings.SyncInterval, () => _isSyncDue = true);
        }
    }

    public void Read(SlotBucket bucket)
    {
        if (_store.IsLoading)
        {
            return;
        }

        if (_store.Fetch(ref bucket.Frame, bucket.Id, _file, bucket.Block.Address, bucket.Block.Size))
        {
            bucket.CachedKey = SlotBucket.NoKey;
        }
    }

    public void ReadRecord(SlotBucket bucket, long key, Extent record)
    {
        if (_store.IsLoading || bucket.CachedKey == key)
        {
            return;
        }

        _steps.Miss(record.Size);
        _file.Read(record.Address, record.Size);
        bucket.CachedKey = key;
    }

    /// <summary>Puts a new bucket in the cache.</summary>
    public void Create(SlotBucket bucket)
    {
        if (!_store.IsLoading)
        {
            bucket.Frame = _store.Cache.Add(bucket.Id, bucket.Block.Size);
        }
    }

    public void Drop(SlotBucket bucket)
    {
        if (_store.Cache.Holds(bucket.Frame, bucket.Id))
        {
            _store.Cache.Remove(bucket.Frame);
        }
    }

    public void Write(SlotBucket bucket)
    {
        _steps.Count(Counter.PageWrites, _store.IsLoading ? 0 : 1);
        Write(bucket.Block);
    }

    public void Write(Extent extent)
    {
        _writtenLength = Math.Max(_writtenLength, extent.End);
        if (!_store.IsLoading && extent.Size > 0)
        {
            _file.Write(extent.Address, extent.Size, Cause.Direct);
            _isUnsynced = true;
        }
    }

    public void WriteHeaderIfChanged()
    {
        if (_space.IsHeaderChanged)
        {
            Write(_header);

            // New blocks are filled with zeros, past the last thing that was put in them.
            Write(new Extent(_writtenLength, (int)(_space.Length - _writtenLength)));
            _space.IsHeaderChanged = false;
        }
    }

    // The library has no thread, so a sync on a timer falls to the next commit.
    public void Commit()
    {
        if (_isUnsynced && (_isSyncDue || _store.Settings.Sync == SyncPolicy.Commit))
        {
            _file.Sync();
            _isUnsynced = false;
            _isSyncDue = false;
        }
    }

    public void EndLoad(bool compact)
    {
        for (long offset = 0; offset < _space.Length; offset += Size.StreamRequest)
        {
            _file.WriteStream(offset, (int)Math.Min(_space.Length - offset, Size.StreamRequest), Cause.Direct);
        }
    }
}
