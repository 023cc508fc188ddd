using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// Gives one tree its pages, and copies each before a transaction first changes it. A miniature's pages stay where they
/// are, and are written once for each twin that changed: copies for a whole real transaction would swell its file.
/// </summary>
/// <param name="pages">The file.</param>
/// <param name="twins">Null for a tree that has its real size.</param>
internal sealed class PageCopier(MappedPages pages, PathTwins? twins)
{
    private readonly Stack<NumberedPage> _spare = new();
    private int _treePages;

    /// <summary>Makes the pages on a cursor's path writable, from the root down.</summary>
    public void CopyPath(TreePath path, long key)
    {
        if (pages.IsLoading)
        {
            return;
        }

        twins?.Choose(key, _treePages, path.Top + 1);
        for (int missing = path.Top + 1; missing < twins?.Height; missing++)
        {
            pages.MarkDirty(path.Pages[path.Top].Number, 1, TwinOn(missing));
        }

        for (int level = path.Top; level >= 0; level--)
        {
            Copy(path.Pages[level]);
        }
    }

    public void Copy(NumberedPage page)
    {
        if (!TryOverwrite(page.Number, 1, 1, page.Level))
        {
            int old = page.Number;
            page.Number = Allocate(1, page.Level);
            Release(old, 1, page.Level);
        }
    }

    /// <summary>Returns whether some adjacent pages can take new contents that need so many, without moving.</summary>
    public bool TryOverwrite(int first, int count, int needed, int level = 0)
    {
        if (twins is not null && needed == count)
        {
            pages.MarkDirty(first, count, TwinOn(level));
        }

        return needed <= count && pages.IsDirty(new RealPage(first, TwinOn(level)));
    }

    public void Read(NumberedPage page) => pages.Read(page.Number);

    public int Allocate(int count, int level) => pages.Allocate(count, TwinOn(level));

    public void Release(int first, int count, int level) => pages.Release(first, count, TwinOn(level));

    public NumberedPage NewPage(int level)
    {
        NumberedPage page = _spare.Count > 0 ? _spare.Pop() : new NumberedPage();
        page.Clear(level);
        page.Number = Allocate(1, level);
        _treePages++;
        return page;
    }

    public void Free(NumberedPage page)
    {
        Release(page.Number, 1, page.Level);
        _spare.Push(page);
        _treePages--;
    }

    private long TwinOn(int level) => twins is null || pages.IsLoading ? 0 : twins.TwinOn(level);
}
