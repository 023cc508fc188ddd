using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Watches a scan, and reads the leaves ahead of it together once enough of them have come in file order.
/// </summary>
internal sealed class ReadAhead(PagedFile file, TableLayout layout, Steps steps)
{
    private int _inOrder;
    private int _ahead;

    public void Reset()
    {
        _inOrder = 0;
        _ahead = 0;
    }

    public void Leave(Node leaf)
    {
        // Inner pages share the file, so leaves in order can have a few pages between them.
        _inOrder = leaf.Next?.Page - leaf.Page is > 0 and <= 4 ? _inOrder + 1 : 0;
        if (--_ahead > 0 || layout.ReadAheadPages == 0 || _inOrder < layout.ReadAheadThreshold)
        {
            return;
        }

        steps.BeginGroup();
        _ahead = 0;
        for (Node? next = leaf.Next; next is not null && _ahead < layout.ReadAheadPages; next = next.Next, _ahead++)
        {
            if (!file.IsCached(next.Page))
            {
                file.Read(next.Page);
            }
        }

        steps.EndGroup();
    }
}
