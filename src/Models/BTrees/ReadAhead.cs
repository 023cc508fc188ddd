using IndexSim.Core;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>
/// Watches a scan, and reads the leaves ahead of it together once enough of them have come in file order.
/// </summary>
internal sealed class ReadAhead(PagedFile file, TableLayout layout, Steps steps)
{
    // Inner pages share the file, so leaves in order can be a few pages apart. How many is assumed.
    private const int LongestStep = 4;

    private int _inOrder;
    private int _ahead;

    public void Reset()
    {
        _inOrder = 0;
        _ahead = 0;
    }

    public void Leave(Node leaf)
    {
        int? step = leaf.Next?.Page - leaf.Page;
        _inOrder = step is > 0 and <= LongestStep ? _inOrder + 1 : 0;
        _ahead--;
        if (_ahead > 0 || layout.ReadAheadPages == 0 || _inOrder < layout.ReadAheadThreshold)
        {
            return;
        }

        steps.BeginGroup();
        _ahead = 0;
        for (Node? next = leaf.Next; next is not null && _ahead < layout.ReadAheadPages; next = next.Next)
        {
            if (!file.IsCached(next.Page))
            {
                file.Read(next.Page);
            }

            _ahead++;
        }

        steps.EndGroup();
    }
}
