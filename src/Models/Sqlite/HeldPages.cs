using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Sqlite;

/// <summary>The pages that the running statement keeps in the cache: the header, and the path of each cursor.</summary>
internal sealed class HeldPages(Steps steps)
{
    private readonly List<TreePath> _cursors = [];
    private readonly List<int> _pages = [];
    private long _turn;

    /// <summary>The cursor stays open until the operation ends.</summary>
    public void Open(TreePath cursor)
    {
        CloseOldCursors();
        if (!_cursors.Contains(cursor))
        {
            _cursors.Add(cursor);
        }
    }

    /// <summary>Their numbers. The next call overwrites the list.</summary>
    public List<int> List()
    {
        CloseOldCursors();
        _pages.Clear();
        _pages.Add(Pager.Header);
        foreach (TreePath cursor in _cursors)
        {
            for (int level = cursor.Top; level >= cursor.Bottom; level--)
            {
                _pages.Add(cursor.Pages[level].Number);
            }
        }

        return _pages;
    }

    private void CloseOldCursors()
    {
        if (_turn != steps.Turn)
        {
            _turn = steps.Turn;
            _cursors.Clear();
        }
    }
}
