using IndexSim.Models.Embedded;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// Splits and merges the pages on a cursor's path, after LMDB's mdb_page_split() and mdb_rebalance(). The path has been
/// copied already.
/// </summary>
internal sealed class Reshaper(PageCopier copier, NodeFormat format, TreePath path)
{
    // A page with fewer nodes is split by their bytes, and not by their number.
    private const int ManyNodes = 32;

    public NumberedPage Root { get; private set; } = copier.NewPage(level: 0);

    /// <summary>Splits the leaf that the cursor's node has overfilled, and then each parent that is full.</summary>
    /// <param name="isAppend">Whether the new leaf takes only that node.</param>
    public void Split(bool isAppend)
    {
        for (int level = 0; path.Pages[level].Bytes > format.Usable; level++)
        {
            NumberedPage left = path.Pages[level];
            NumberedPage right = copier.NewPage(level);
            if (left == Root)
            {
                AddRoot();
            }

            int newPlace = path.Places[level];
            MoveTail(left, isAppend && level == 0 ? newPlace : SplitPlace(left, newPlace), right);
            path.Places[level + 1]++;
            AddChild(path.Pages[level + 1], path.Places[level + 1], right.Keys[0], right);
        }
    }

    /// <summary>Mends a page that has lost a node: it takes one from a neighbour, or else merges with that.</summary>
    public void Rebalance(int level)
    {
        NumberedPage page = path.Pages[level];
        if (page == Root)
        {
            DropRootOfOneChild();
            return;
        }

        if (IsFullEnough(page, spareNodes: 0))
        {
            return;
        }

        // The neighbour is the one to the left, if there is one.
        NumberedPage parent = path.Pages[level + 1];
        int rightPlace = Math.Max(1, path.Places[level + 1]);
        NumberedPage left = parent.Children[rightPlace - 1];
        NumberedPage right = parent.Children[rightPlace];
        NumberedPage neighbour = page == left ? right : left;
        copier.Read(neighbour);
        copier.Copy(left);
        if (IsFullEnough(neighbour, spareNodes: 1))
        {
            copier.Copy(right);
            int leftCount = left.Count + (page == left ? 1 : -1);
            MoveTail(right, 0, left);
            MoveTail(left, leftCount, right);
            parent.Keys[rightPlace] = right.Keys[0];
            return;
        }

        MoveTail(right, 0, left);
        copier.Free(right);
        parent.Bytes -= format.ChildBytes;
        parent.RemoveAt(rightPlace);
        parent.Children.RemoveAt(rightPlace);
        Rebalance(level + 1);
    }

    // A leaf needs a row and a quarter of its bytes in use. An inner page needs only two children.
    private bool IsFullEnough(NumberedPage page, int spareNodes) =>
        page.IsLeaf ? page.Count >= 1 + spareNodes && 4 * page.Bytes >= format.Usable : page.Count >= 2 + spareNodes;

    /// <summary>The first node for the right page, of a page that holds the new node as well as the old ones.</summary>
    private int SplitPlace(NumberedPage page, int newPlace)
    {
        int old = page.Count - 1;
        int middle = (old + 1) / 2;
        if (newPlace == old)
        {
            // Keys may be ascending, so the left page keeps all of its nodes but one.
            return old - 1;
        }

        bool hasSmallNodes = old >= ManyNodes && format.Bytes(page, newPlace) <= format.Usable / 16;
        if (hasSmallNodes)
        {
            return middle;
        }

        // Half of the nodes may not fit in a page, so the half with the new one is measured from its outer end.
        int bytes = 0;
        if (newPlace <= middle)
        {
            int last = page.IsLeaf ? middle + 1 : middle;
            int place = 0;
            while (place < last && (bytes += format.Bytes(page, place)) <= format.Usable)
            {
                place++;
            }

            return place;
        }

        int first = old;
        while (first > middle && (bytes += format.Bytes(page, first)) <= format.Usable)
        {
            first--;
        }

        return first + 1;
    }

    private void MoveTail(NumberedPage from, int place, NumberedPage to)
    {
        from.MoveTail(place, to);
        if (!from.IsLeaf)
        {
            for (int child = place; child < from.Children.Count; child++)
            {
                to.Children.Add(from.Children[child]);
            }

            from.Children.RemoveRange(place, from.Children.Count - place);
        }

        from.Bytes = format.Bytes(from);
        to.Bytes = format.Bytes(to);
    }

    private void AddChild(NumberedPage parent, int place, long key, NumberedPage child)
    {
        parent.Insert(place, key, default);
        parent.Children.Insert(place, child);
        parent.Bytes += format.Bytes(parent, place);
    }

    private void AddRoot()
    {
        NumberedPage old = Root;
        Root = copier.NewPage(old.Level + 1);
        AddChild(Root, 0, key: 0, old);
        path.Pages[Root.Level] = Root;
        path.Places[Root.Level] = 0;
    }

    private void DropRootOfOneChild()
    {
        if (Root.Children is [NumberedPage only])
        {
            copier.Free(Root);
            Root = only;
        }
    }
}
