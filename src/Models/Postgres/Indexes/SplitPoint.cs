using IndexSim.Models.BTrees;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>Chooses where an overfull page is cut, as _bt_findsplitloc does for a key of one column.</summary>
internal static class SplitPoint
{
    /// <summary>
    /// The first place that goes to the right. It is the one that comes nearest to leaving the left page as full as
    /// wanted, among those that keep equal keys together if there are any.
    /// </summary>
    /// <param name="node">The page, with the new item in it.</param>
    /// <param name="items">Its layout.</param>
    /// <param name="highKey">The bytes of its high key, which goes to the right page.</param>
    /// <param name="fill">The share of the two pages' free space that the right one should get.</param>
    public static int Choose(Node node, ItemLayout items, int highKey, double fill)
    {
        (bool PartsEqualKeys, double Imbalance) best = (true, double.MaxValue);
        int bestPlace = 0;
        int leftBytes = 0;
        for (int place = 0, end; place < node.Count; place = end)
        {
            end = ItemLayout.EndOfItem(node, place);
            int leftFree = items.Usable - leftBytes - items.Pivot - items.PivotAddress;
            int rightFree = items.Usable - highKey - (node.ValueBytes - leftBytes);
            if (place > 0 && leftFree >= 0 && rightFree >= 0)
            {
                bool partsEqualKeys = node.Level == 0 && node.Keys[place - 1] == node.Keys[place];
                (bool, double) candidate = (partsEqualKeys, Math.Abs((fill * leftFree) - ((1 - fill) * rightFree)));
                if (candidate.CompareTo(best) < 0)
                {
                    best = candidate;
                    bestPlace = place;
                }
            }

            leftBytes += items.Item(node, place, end);
        }

        return bestPlace;
    }
}
