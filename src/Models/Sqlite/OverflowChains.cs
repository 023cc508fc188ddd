using IndexSim.Core;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// The pages that hold the ends of long records. Each names the next, and a chain is known by its first.
/// </summary>
internal sealed class OverflowChains(Pager pager, FreeList freeList)
{
    /// <summary>The chain of no pages. The header is never in one.</summary>
    public const int None = Pager.Header;

    private int[] _next = new int[1];

    public int Create(int pages)
    {
        int first = None;
        int last = None;
        for (int i = 0; i < pages; i++)
        {
            int page = freeList.Allocate(near: last);
            Arrays.Reserve(ref _next, page + 1);
            _next[page] = None;
            (i == 0 ? ref first : ref _next[last]) = page;
            last = page;
        }

        return first;
    }

    public void Read(int first)
    {
        for (int page = first; page != None; page = _next[page])
        {
            pager.Read(page);
        }
    }

    public void Overwrite(int first)
    {
        for (int page = first; page != None; page = _next[page])
        {
            pager.Read(page);
            pager.Write(page);
        }
    }

    public void Free(int first)
    {
        for (int page = first; page != None; page = _next[page])
        {
            // A page is read only to find the next.
            if (_next[page] != None)
            {
                pager.Read(page);
            }

            freeList.Free(page);
        }
    }

    public int CountPages(int first)
    {
        int pages = 0;
        for (int page = first; page != None; page = _next[page])
        {
            pages++;
        }

        return pages;
    }
}
