using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// Large values, each in a chain of pages that it shares with nothing. A value is known by the number of its first
/// page, and is never changed where it lies.
/// </summary>
/// <param name="file">Where the pages are.</param>
/// <param name="pageCount">How many pages a value of some length takes.</param>
internal sealed class ValuePages(PagedFile file, Func<int, long> pageCount)
{
    private const int None = -1;

    private (int Next, Entry Value)[] _pages = [];

    public long Values { get; private set; }

    public int Pages => file.PagesInUse;

    public int StoredSize => file.StoredSize;

    public uint Add(Entry value)
    {
        int first = NewPage();
        int last = first;
        for (long more = pageCount(value.Length) - 1; more > 0; more--)
        {
            int page = NewPage();
            _pages[last].Next = page;
            last = page;
        }

        _pages[first].Value = value;
        Values++;
        return (uint)first;
    }

    /// <summary>The value, at no cost.</summary>
    public Entry Peek(uint first) => _pages[first].Value;

    public Entry Read(uint first)
    {
        for (int page = (int)first; page != None; page = _pages[page].Next)
        {
            file.Read(page);
        }

        return Peek(first);
    }

    /// <summary>Each page has to be read, since only it knows which one follows.</summary>
    public void Free(uint first)
    {
        for (int page = (int)first; page != None; page = _pages[page].Next)
        {
            file.Read(page);
            file.Free(page);
        }

        Values--;
    }

    private int NewPage()
    {
        // A page that is being filled counts as used, and not as merely read.
        int page = file.Allocate();
        file.Touch(page);
        Arrays.Reserve(ref _pages, page + 1);
        _pages[page] = (None, default);
        return page;
    }
}
