using IndexSim.Models.Pages;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// The two pages that say which pages of a file are in use: its header, and the list of its segments. Using them does
/// not make them young, so they are written about as often as the cleaner passes.
/// </summary>
internal sealed class SpaceMap
{
    // The map's lists and counts change when a page is taken or given back, and so do that page's links.
    private const int LoggedPerPage = 100;

    private readonly WriteAheadLog _log;
    private readonly PagedFile? _file;

    public SpaceMap(BufferPool pool)
    {
        _log = pool.Store.Log;

        // Two pages are nothing in a large pool, and a miniature would count them as many.
        if (pool.Miniature.IsFullSize)
        {
            _file = pool.CreateFile(PageUse.Map, pool.Settings.Layout);
            _file.Allocate();
            _file.Allocate();
        }
    }

    /// <summary>Pages have been taken or given back.</summary>
    public void Change(int pages = 1)
    {
        _log.Append(pages * LoggedPerPage);
        _file?.Modify(0);
        _file?.Modify(1);
    }
}
