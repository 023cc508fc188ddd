using IndexSim.Core;

namespace IndexSim.Models.BTrees;

/// <summary>A slow check of a whole <see cref="BTree"/>.</summary>
internal static class BTreeInvariants
{
    /// <param name="levels">Each level's pages from left to right, leaves first.</param>
    /// <param name="nodes">The same by page number.</param>
    /// <param name="bytes">The bytes in use in a page.</param>
    /// <param name="usableBytes">The most that a page may use.</param>
    public static void Check(Node[][] levels, Node[] nodes, Func<Node, double> bytes, int usableBytes)
    {
        foreach (Node[] level in levels)
        {
            long[] keys = [.. level.SelectMany(node => node.Keys.Take(node.Count))];
            Invariant.Require(
                keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second),
                "keys ascend along a level"
            );
            Invariant.Require(level.All(node => bytes(node) <= usableBytes), "no page is overfull");
            Invariant.Require(level.All(CountsItsBytes), "pages count their bytes");
        }

        for (int level = 1; level < levels.Length; level++)
        {
            CheckChildren(levels[level], levels[level - 1], nodes);
        }
    }

    private static bool CountsItsBytes(Node node) =>
        node.ValueBytes == node.Entries.Take(node.Count).Sum(entry => entry.Length);

    private static void CheckChildren(Node[] parents, Node[] below, Node[] nodes)
    {
        List<long> separators = [];
        List<Node> children = [];
        foreach (Node parent in parents)
        {
            for (int place = 0; place < parent.Count; place++)
            {
                separators.Add(parent.Keys[place]);
                children.Add(nodes[parent.ChildAt(place)]);
            }
        }

        Invariant.Require(children.SequenceEqual(below), "a level's chain is its parents' children");
        for (int i = 0; i < children.Count; i++)
        {
            Node child = children[i];
            if (child.Count == 0)
            {
                continue;
            }

            bool isLast = i == children.Count - 1;
            Invariant.Require(child.Keys[0] >= separators[i], "a child starts at its separator");
            Invariant.Require(isLast || child.Last < separators[i + 1], "a child ends before the next separator");
        }
    }
}
