using IndexSim.Core;

namespace IndexSim.Models.Pages;

public enum NeighbourFlushing
{
    Never,

    /// <summary>Unless the operating system says that the device is not a disk, as in MariaDB.</summary>
    OnRotational,
    Always,
}

/// <summary>
/// Finds the dirty pages that lie next to one that is being written, so that a disk can write them with one seek.
/// This is InnoDB's innodb_flush_neighbors.
/// </summary>
internal sealed class Neighbours(BufferPool pool)
{
    // A run stays within an aligned area of this many pages.
    private const int Area = 64;

    private readonly List<PageWrite> _run = [];

    public static Neighbours? For(BufferPool pool) =>
        pool.Settings.FlushNeighbours switch
        {
            NeighbourFlushing.Always => new(pool),
            NeighbourFlushing.OnRotational when pool.Store.Context.Files.IsRotational => new(pool),
            _ => null,
        };

    /// <summary>
    /// Marks the neighbours clean, and returns their writes with the given one, in file order. The list is reused.
    /// </summary>
    public List<PageWrite> Around(PageWrite write)
    {
        int start = write.Page / Area * Area;
        int end = Math.Min(start + Area, write.File.Length);
        int first = write.Page;
        while (first > start && MayJoin(write, first - 1))
        {
            first--;
        }

        _run.Clear();
        for (int page = first; page < end && (page == write.Page || MayJoin(write, page)); page++)
        {
            _run.Add(page == write.Page ? write : write.File.Clean(page, write.Cause));
        }

        return _run;
    }

    // Eviction takes only old pages along, since a young one would soon be dirty again.
    private bool MayJoin(PageWrite write, int page) =>
        write.File.DirtiedAt(page) is not null
        && (write.Cause != Cause.Eviction || !pool.HasOldList || write.File.MarkOf(page) == TailCleaner.OldList);
}
