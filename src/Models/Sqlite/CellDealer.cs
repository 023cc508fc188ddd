namespace IndexSim.Models.Sqlite;

/// <summary>
/// Deals a row of cells out to pages, by the rule of SQLite's balance_nonroot(): fill pages from the left, and then
/// move cells to the right while no page gets fuller than the one before it.
/// </summary>
internal sealed class CellDealer
{
    private const int CellPointer = 2;

    private readonly List<int> _ends = [];
    private readonly List<int> _bytes = [];

    /// <summary>What each cell takes in a page.</summary>
    public List<int> Sizes { get; } = [];

    /// <summary>Returns the place at which each page ends. The next call overwrites the list.</summary>
    /// <param name="usable">The bytes that a page holds.</param>
    /// <param name="hasDividers">Whether the cell after each page but the last goes to the parent.</param>
    /// <param name="evenly">If not, only the last page is left with room.</param>
    public List<int> Deal(int usable, bool hasDividers, bool evenly)
    {
        int divider = hasDividers ? 1 : 0;
        FillFromLeft(usable, divider);
        for (int right = _ends.Count - 1; right > 0; right--)
        {
            MoveToRight(right, divider, evenly);
        }

        return _ends;
    }

    private void FillFromLeft(int usable, int divider)
    {
        _ends.Clear();
        _bytes.Clear();
        int place = -divider;
        do
        {
            int bytes = 0;
            for (place += divider; place < Sizes.Count && bytes + Sizes[place] <= usable; place++)
            {
                bytes += Sizes[place];
            }

            _ends.Add(place);
            _bytes.Add(bytes);
        } while (place < Sizes.Count);
    }

    private void MoveToRight(int right, int divider, bool evenly)
    {
        int left = right - 1;

        // SQLite counts the pointer of the cell that leaves as still in its page, for the last two pages only.
        int slack = right == _ends.Count - 1 ? CellPointer : 0;
        while (_ends[left] > 0)
        {
            int leaving = Sizes[_ends[left] - 1];
            int arriving = Sizes[_ends[left] - 1 + divider];
            bool staysEmptier = _bytes[right] + arriving <= _bytes[left] - leaving + slack;
            if (_bytes[right] > 0 && !(evenly && staysEmptier))
            {
                return;
            }

            _bytes[left] -= leaving;
            _bytes[right] += arriving;
            _ends[left]--;
        }
    }
}
