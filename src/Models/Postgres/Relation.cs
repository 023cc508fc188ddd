using IndexSim.Core;
using IndexSim.Models.Pages;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres;

/// <summary>
/// The file of a heap or an index. It knows which pages have been logged whole since the last checkpoint began.
/// </summary>
internal sealed class Relation(Instance instance, PageUse use, IndexSpec spec, IPageContents contents)
{
    private readonly Compressor _images = new(instance.Versions.ImageCompression, spec, instance.Store.Context);
    private PageState[] _pages = [];

    public PagedFile File { get; } = instance.Pool.CreateFile(use, instance.Layout, spec);

    public int Number { get; } = instance.Pool.Files.Count;

    private int Checkpoint => instance.Pool.Checkpoints.Number;

    public int Allocate()
    {
        int page = File.Allocate();
        Arrays.Reserve(ref _pages, page + 1);
        _pages[page].LoggedAt = 0;
        MarkDirty(page);
        return page;
    }

    public bool NeedsImage(int page) => instance.Pool.Settings.FullPageWrites && _pages[page].LoggedAt != Checkpoint;

    /// <summary>
    /// Notes a change that has been made to a page. Returns what it adds to its log record: the bytes that describe it
    /// or, if it is the page's first since a checkpoint began, the page's image.
    /// </summary>
    public int Change(int page, int describedIn = 0)
    {
        if (instance.Store.IsLoading)
        {
            return 0;
        }

        int bytes = NeedsImage(page) ? ImageBytes(page) : describedIn;
        return Rebuild(page, bytes);
    }

    /// <summary>The same for a record from which recovery builds the page anew, so that it needs no image.</summary>
    public int Rebuild(int page, int describedIn)
    {
        _pages[page].LoggedAt = instance.Store.IsLoading ? 0 : Checkpoint;
        MarkDirty(page);
        return describedIn;
    }

    /// <summary>Notes a change that recovery can do without, such as a hint bit.</summary>
    public void Hint(int page)
    {
        bool mayBeTorn = instance.Versions.LogHints && _pages[page].LoggedAt != Checkpoint;
        if (mayBeTorn && !instance.Store.IsLoading && File.DirtiedAt(page) is null)
        {
            instance.Log.Write(Rebuild(page, ImageBytes(page)));
        }
        else
        {
            MarkDirty(page);
        }
    }

    /// <summary>For the checkpointer, which has taken the page off its list.</summary>
    public void Unlist(int page) => _pages[page].IsListed = false;

    private int ImageBytes(int page)
    {
        int bytes = contents.UsedBytes(page);
        if (_images.IsOn)
        {
            _images.ChargeCompression(bytes);
            bytes = _images.Keep(bytes, contents.CompressedBytes(page, _images));
        }

        return RecordBytes.ImageHeader + bytes;
    }

    private void MarkDirty(int page)
    {
        if (instance.Store.IsLoading)
        {
            return;
        }

        // Nothing is pinned, so a very small pool may have lost the page since it was read.
        if (!File.IsCached(page))
        {
            File.Read(page);
        }

        File.MarkDirty(page);
        if (!_pages[page].IsListed)
        {
            _pages[page].IsListed = true;
            instance.Checkpointer.List(this, page);
        }
    }

    private struct PageState
    {
        /// <summary>The number of the checkpoint after which a record last changed the page.</summary>
        public int LoggedAt;
        public bool IsListed;
    }
}
