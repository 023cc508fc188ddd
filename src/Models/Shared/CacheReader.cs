using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>Reads pages, blocks and records through a cache, so that clients share a read that is in flight.</summary>
internal sealed class CacheReader(Cache cache, Store store)
{
    private readonly Steps _steps = store.Context.Steps;

    /// <summary>
    /// Returns whether the item is cached. If another client is still reading it, this one waits too.
    /// </summary>
    public bool TryUse(int frame, long id)
    {
        if (!cache.Touch(frame, id))
        {
            return false;
        }

        _steps.WaitForPage(cache.Loading(frame));
        return true;
    }

    /// <summary>
    /// Counts a miss and gives the item a frame. The caller notes the read, then disposes of the result.
    /// </summary>
    /// <param name="frame">Where the item's owner keeps its frame number.</param>
    /// <param name="id">The item's id in the cache.</param>
    /// <param name="cachedBytes">Its size in the cache.</param>
    /// <param name="storedBytes">Its real size in its file.</param>
    public PendingRead Miss(out int frame, long id, int cachedBytes, int storedBytes)
    {
        frame = cache.Add(id, cachedBytes);
        _steps.Miss(storedBytes);
        _steps.Pass(store.CacheLock, times: 1);

        return new PendingRead(cache, _steps, frame);
    }

    /// <summary>When this is disposed, the steps noted so far become what the item's other readers wait for.</summary>
    internal readonly ref struct PendingRead(Cache cache, Steps steps, int frame)
    {
        public void Dispose() => cache.Loading(frame) = steps.Mark();
    }
}
