using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>What the change buffer holds for one page.</summary>
internal struct BufferedChanges
{
    public int Bytes;
    public bool IsQueued;
}

/// <summary>
/// Holds changes to pages that are not in the pool, in memory taken from it. They are merged when the page is next
/// read, and a thread reads the pages that have waited longest when the buffer is nearly full.
/// </summary>
internal sealed class ChangeBuffer : IWorker
{
    // Assumed: merging starts a little before the buffer refuses changes.
    private const double MergeAbove = 0.9;

    // Assumed: merging reads this many pages at once.
    private const int Batch = 8;

    private readonly BufferPool _pool;
    private readonly Store _store;
    private readonly Queue<(PagedFile File, int Page)> _waiting = new();
    private long _bytes;

    public ChangeBuffer(BufferPool pool)
    {
        _pool = pool;
        _store = pool.Store;
        _store.Context.Background.Add(this);
    }

    public string Pool => "changeBuffer";

    private double Limit => _pool.Settings.ChangeBufferShare * _store.Context.Memory.Cache;

    /// <summary>Returns false if the change has to be made in the page itself.</summary>
    public bool TryAdd(PagedFile file, int page, int bytes)
    {
        if (_store.IsLoading || file.IsCached(page) || _bytes + bytes > Limit)
        {
            return false;
        }

        ref BufferedChanges changes = ref file.ChangesOf(page);
        if (!changes.IsQueued)
        {
            _waiting.Enqueue((file, page));
        }

        changes.Bytes += bytes;
        changes.IsQueued = true;
        Grow(bytes);
        if (_bytes > MergeAbove * Limit)
        {
            _store.Context.Background.Wake();
        }

        return true;
    }

    /// <summary>Removes a page's changes, and returns their bytes.</summary>
    public int Take(ref BufferedChanges changes)
    {
        int bytes = changes.Bytes;
        changes.Bytes = 0;
        Grow(-bytes);
        return bytes;
    }

    public bool Work()
    {
        if (_bytes <= MergeAbove * Limit)
        {
            return false;
        }

        _store.Context.Steps.BeginGroup();
        for (int i = 0; i < Batch && _waiting.TryDequeue(out (PagedFile File, int Page) next); i++)
        {
            ref BufferedChanges changes = ref next.File.ChangesOf(next.Page);
            changes.IsQueued = false;
            if (changes.Bytes > 0)
            {
                next.File.Read(next.Page);
            }
        }

        _store.Context.Steps.EndGroup();
        return true;
    }

    private void Grow(int bytes)
    {
        _bytes += bytes;
        _store.Cache.Reserved += bytes;
    }
}
