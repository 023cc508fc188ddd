using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Walks over a whole fractal tree, to describe, draw or check it.</summary>
internal static class FractalShape
{
    public static IndexShape Describe(FractalTree tree, NodeCache nodes)
    {
        List<FractalNode[]> all = Levels(tree);
        List<(double Count, double Bytes)> levels =
        [
            .. all.Select(level =>
                (level.Length * nodes.Miniature.Thinning, nodes.Miniature.AtFullSize(level.Total(node => node.Size)))
            ),
        ];

        // A thinned tree's root stands for all the levels above its children, whose nodes are taken to be as full as
        // its lowest inner ones.
        if (all.Count > 1 && nodes.Miniature.Thinning > 1)
        {
            double fanout =
                all.Count > 2 ? Math.Max(2, (double)all[^1].Length / all[^2].Length) : 0.75 * nodes.Settings.Fanout;
            double bytes = levels[0].Bytes;
            for (levels.RemoveAt(0); levels[0].Count > 1; bytes = 0)
            {
                levels.Insert(
                    0,
                    (levels[0].Count <= nodes.Settings.Fanout ? 1 : Math.Ceiling(levels[0].Count / fanout), bytes)
                );
            }
        }

        (double leaves, double rows) = levels[^1];
        double buffered = levels.SkipLast(1).Sum(level => level.Bytes);
        double pivots = Math.Max(leaves, rows / nodes.Settings.BasementSize) * tree.KeySize;
        return new IndexShape(
            buffered + pivots,
            new Dictionary<string, double>
            {
                ["height"] = levels.Count,
                ["leafPages"] = leaves,
                ["leafFill"] = rows / leaves / nodes.Settings.NodeSize,
                ["bufferedBytes"] = buffered,
            },
            [
                .. levels.Select(
                    (level, depth) =>
                        new LevelShape(TreeLevels.Name(levels.Count - 1 - depth), level.Count, level.Bytes)
                ),
            ]
        );
    }

    public static IReadOnlyList<PictureRow> Draw(FractalTree tree) =>
        [
            .. Levels(tree)
                .SelectMany(level =>
                    level[0].Level == 0
                        ? new PictureRow[] { new(TreeLevels.Name(0), [.. level.Select(leaf => leaf.Names())]) }
                        :
                        [
                            new(TreeLevels.Name(level[0].Level), [.. level.Select(node => node.Names(1))]),
                            new(
                                "buffers",
                                [.. level.SelectMany(node => node.Buffers).Select(buffer => buffer.Names())]
                            ),
                        ]
                ),
        ];

    public static void Check(FractalNode node, long low, long high, int fanout)
    {
        long[] keys = node.Keys[..node.Count];
        Invariant.Require(keys.Zip(keys.Skip(1)).All(pair => pair.First < pair.Second), "keys ascend");
        Invariant.Require(keys.All(key => key >= low && key < high), "keys lie between their pivots");
        Invariant.Require(
            node.IsWhole || node.Partitions.ToArray().Sum(part => (long)part.Bytes) == node.Bytes,
            "a clean node is as it was written"
        );
        if (node.Level == 0)
        {
            Invariant.Require(
                node.Bytes == node.Entries.Take(node.Count).Sum(node.Tree.RowBytes),
                "a leaf counts its bytes"
            );
            Invariant.Require(node.Count < 2 || node.Size <= node.Tree.Capacity(node), "a leaf fits");
            return;
        }

        Invariant.Require(
            node.Count <= fanout && keys[0] == low,
            "an inner node's children cover its range, within the fanout"
        );
        Invariant.Require(node.Bytes == node.Buffers.Sum(buffer => buffer.Bytes), "an inner node counts its bytes");
        Invariant.Require(
            node.Size <= node.Tree.Capacity(node) || node.IsQueuedToFlush,
            "a full node is due to be flushed"
        );
        for (int place = 0; place < node.Count; place++)
        {
            MessageBuffer buffer = node.Buffers[place];
            FractalNode child = node.Children[place];
            long start = keys[place];
            long end = place + 1 < node.Count ? keys[place + 1] : high;
            long[] waiting = buffer.Keys[..buffer.Count];
            Invariant.Require(
                waiting.SequenceEqual(waiting.Order()) && waiting.All(key => key >= start && key < end),
                "messages wait in order for their own child"
            );
            Invariant.Require(
                buffer.Bytes == buffer.Entries.Take(buffer.Count).Sum(node.Tree.MessageBytes),
                "a buffer counts its bytes"
            );
            Invariant.Require(child.Parent == node && child.Level == node.Level - 1, "a child knows its parent");
            Check(child, start, end, fanout);
        }
    }

    /// <summary>Each level's nodes from left to right, the root first.</summary>
    private static List<FractalNode[]> Levels(FractalTree tree)
    {
        List<FractalNode[]> levels =
        [
            [tree.Root],
        ];
        while (levels[^1][0].Level > 0)
        {
            levels.Add([.. levels[^1].SelectMany(node => node.Children)]);
        }

        return levels;
    }
}
