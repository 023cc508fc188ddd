using IndexSim.Core;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>
/// The few frames that vacuum reads into, in turn. It writes what it dirties as soon as the frame comes round again,
/// and leaves the rest of the pool alone.
/// </summary>
internal sealed class BufferRing
{
    // The size that GetAccessStrategy gives to BAS_VACUUM.
    private const int RingBytes = 256 * Size.KiB;

    private readonly (PagedFile? File, int Page)[] _frames;
    private int _next;

    public BufferRing(Instance instance)
    {
        int frames = Math.Max(1, RingBytes / instance.Layout.PageSize);
        _frames = new (PagedFile?, int)[instance.Miniature.Frames(frames)];
    }

    public void Read(PagedFile file, int page)
    {
        if (file.IsCached(page))
        {
            // Vacuum's use keeps a page from being the next to go, but earns it nothing more.
            if (file.MarkOf(page) == 0)
            {
                file.Read(page);
            }

            return;
        }

        // A page that a client has used in the meantime stays in the pool.
        (PagedFile? oldFile, int oldPage) = _frames[_next];
        if (oldFile is not null && oldFile.IsCached(oldPage) && oldFile.MarkOf(oldPage) <= 1)
        {
            oldFile.Evict(oldPage);
        }

        file.Read(page);
        _frames[_next] = (file, page);
        _next = (_next + 1) % _frames.Length;
    }

    /// <summary>Leaves its frames to the pool.</summary>
    public void Release() => Array.Clear(_frames);
}
