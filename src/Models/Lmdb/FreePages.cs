using System.Runtime.InteropServices;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// Which pages are free, after LMDB's mdb_page_alloc(). Each commit leaves a record of the pages that it freed. A
/// transaction takes records, the oldest first, as it needs pages. It may not take that of the commit before it, since
/// the older meta page still leads to those.
/// </summary>
internal sealed class FreePages
{
    // A search for a run of pages takes at most this many records for each page, and then the file grows.
    private const int RecordsPerPage = 60;

    private readonly PriorityQueue<List<int>, long> _records = new();
    private readonly Stack<List<int>> _spare = new();

    // The pages of the records that were taken, the lowest last.
    private readonly List<int> _ready = [];
    private List<int> _freed = [];

    /// <summary>The open transaction's number. The load was the first.</summary>
    public long Transaction { get; private set; } = 2;

    /// <summary>The newest record that the open transaction has taken, or 0.</summary>
    public long LastTaken { get; private set; }

    /// <summary>How many pages were taken and not used.</summary>
    public int ReadyCount => _ready.Count;

    /// <summary>How many pages the open transaction has freed for later ones.</summary>
    public int FreedCount => _freed.Count;

    /// <summary>Finds the lowest run of adjacent pages that is long enough.</summary>
    public bool TryTake(int count, out int first)
    {
        int searches = 0;
        do
        {
            for (int end = _ready.Count; end >= count; end--)
            {
                first = _ready[end - 1];
                if (_ready[end - count] == first + count - 1)
                {
                    _ready.RemoveRange(end - count, count);
                    return true;
                }
            }

            searches += _ready.Count >= count ? 1 : 0;
        } while (searches <= count * RecordsPerPage && TryTakeRecord());

        first = 0;
        return false;
    }

    /// <param name="page">The page.</param>
    /// <param name="isUnseen">Whether the open transaction made it.</param>
    public void Give(int page, bool isUnseen)
    {
        // Pages that are ready and not used are saved under the number of a record that was taken, so there has to be
        // one.
        if (isUnseen && LastTaken > 0)
        {
            Merge([page]);
        }
        else
        {
            _freed.Add(page);
        }
    }

    /// <summary>Puts up to so many of the lowest pages that are ready back into a record.</summary>
    public void SaveReady(long record, int most)
    {
        int count = Math.Min(most, _ready.Count);
        List<int> pages = NewList();
        pages.AddRange(CollectionsMarshal.AsSpan(_ready)[^count..]);
        _ready.RemoveRange(_ready.Count - count, count);
        _records.Enqueue(pages, record);
    }

    public void BeginTransaction()
    {
        _freed.Sort(static (a, b) => b - a);
        _records.Enqueue(_freed, Transaction);
        _freed = NewList();
        LastTaken = 0;
        Transaction++;
    }

    public IEnumerable<int> All() => [.. _records.UnorderedItems.SelectMany(one => one.Element), .. _ready, .. _freed];

    private List<int> NewList() => _spare.Count > 0 ? _spare.Pop() : [];

    private bool TryTakeRecord()
    {
        if (!_records.TryPeek(out List<int>? pages, out long record) || record >= Transaction - 1)
        {
            return false;
        }

        _records.Dequeue();
        LastTaken = record;
        Merge(CollectionsMarshal.AsSpan(pages));
        pages.Clear();
        _spare.Push(pages);
        return true;
    }

    // Both lists descend, so they are merged from their ends.
    private void Merge(ReadOnlySpan<int> pages)
    {
        int own = _ready.Count - 1;
        _ready.AddRange(pages);
        for (int other = pages.Length - 1; other >= 0; )
        {
            int place = own + other + 1;
            _ready[place] = own >= 0 && _ready[own] < pages[other] ? _ready[own--] : pages[other--];
        }
    }
}
