using IndexSim.Core;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// The undo pages that purge has freed. The tablespace hands out its free extents in turn, so a freed page waits behind
/// the others before it is used again. Meanwhile it keeps its frame, until it is evicted or a checkpoint passes it.
/// </summary>
internal sealed class FreedUndoPages(BufferPool pool, PagedFile file)
{
    // The tablespace gains four free extents at a time (FSP_FREE_ADD), so on average two more than were ever needed.
    private const int SpareExtents = 2;
    private const int LeastPagesPerExtent = 64;

    private readonly long _spare = pool.Miniature.Frames(
        SpareExtents * Math.Max(LeastPagesPerExtent, Size.MiB / pool.Settings.PageSize)
    );

    // The older pages, which a checkpoint has passed, and the newer ones with their places in the order of dirtying.
    private readonly Queue<int> _passed = new();
    private readonly Queue<(int Page, long DirtiedAt)> _waiting = new();

    public void Add(int page)
    {
        file.Modify(page);
        _waiting.Enqueue((page, file.DirtiedAt(page) ?? 0));
        file.Discard(page);
    }

    /// <summary>Returns a new page, which is the one that has been free longest if enough are free.</summary>
    public int Allocate()
    {
        if (_passed.Count + _waiting.Count > _spare)
        {
            file.Free(_passed.TryDequeue(out int page) ? page : _waiting.Dequeue().Page);
        }

        return file.Allocate();
    }

    public void FollowCheckpoint()
    {
        while (_waiting.TryPeek(out (int Page, long DirtiedAt) oldest) && oldest.DirtiedAt < pool.CheckpointedTo)
        {
            _passed.Enqueue(_waiting.Dequeue().Page);
            file.Drop(oldest.Page);
        }
    }
}
