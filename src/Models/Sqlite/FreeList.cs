using IndexSim.Core;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// Hands out the pages of the file, which never shrinks. Some free pages are trunks, and list those that were freed
/// after them. Each change writes the newest trunk, and the file's header, which counts the pages.
/// </summary>
internal sealed class FreeList
{
    private readonly Pager _pager;
    private readonly SpaceGauge _space;
    private readonly SqliteSettings _settings;

    // A trunk and the pages that it lists, at 4 B each and with eight places kept for other uses.
    private readonly int _groupSize;
    private readonly List<int> _pages = [];

    // A rollback would need what these held, so they are read and journalled if they are used again.
    private readonly HashSet<int> _freedInTransaction = [];

    public FreeList(Pager pager, SpaceGauge space, SqliteSettings settings)
    {
        _pager = pager;
        _space = space;
        _settings = settings;
        _groupSize = 1 + (settings.PageSize / 4) - 8;
        Reset();
    }

    public int Count => _pages.Count;

    private int NewestTrunk => (Count - 1) / _groupSize * _groupSize;

    /// <summary>Leaves the file with nothing but its header.</summary>
    public void Reset()
    {
        long inUse = _pager.File.Length - Count;
        _space.Add((1 - inUse) * _settings.PageSize);
        _pages.Clear();
        _pager.File.Length = 1;
    }

    /// <summary>Returns a page that is dirty, and in the cache.</summary>
    /// <param name="near">A page to which it should be close, or 0.</param>
    public int Allocate(int near)
    {
        _space.Add(_settings.PageSize);
        _pager.WriteShared(Pager.Header);
        if (Count == 0)
        {
            _pager.Create(_pager.File.Length);
            return _pager.File.Length++;
        }

        int trunk = _pages[NewestTrunk];
        int place = Choose(near);
        int page = _pages[place];
        _pages[place] = _pages[^1];
        _pages.RemoveAt(Count - 1);
        _pager.WriteShared(trunk);
        if (page == trunk || _freedInTransaction.Contains(page))
        {
            _pager.Read(page);
            _pager.Write(page);
        }
        else
        {
            _pager.Create(page);
        }

        return page;
    }

    public void Free(int page)
    {
        _space.Add(-_settings.PageSize);
        _pager.WriteShared(Pager.Header);
        _pages.Add(page);
        _freedInTransaction.Add(page);
        int trunk = _pages[NewestTrunk];
        _pager.WriteShared(trunk);
        if (_settings.SecureDelete && page != trunk)
        {
            _pager.Read(page);
            _pager.Write(page);
        }
    }

    public void EndTransaction() => _freedInTransaction.Clear();

    // Of the newest trunk's pages this takes the first or the nearest, and the trunk itself once it lists none.
    private int Choose(int near)
    {
        int best = Math.Min(NewestTrunk + 1, Count - 1);
        for (int place = best + 1; place < Count && near > 0; place++)
        {
            if (Math.Abs(_pages[place] - near) < Math.Abs(_pages[best] - near))
            {
                best = place;
            }
        }

        return best;
    }
}
