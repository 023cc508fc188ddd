using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Fractal;

/// <summary>Walks over a whole fractal tree, to describe, draw or check it.</summary>
internal static class FractalShape
{
    // Assumed: how much of the fanout inner nodes use, where the tree has too few of them to tell.
    private const double UsualFill = 0.75;

    public static IndexShape Describe(FractalTree tree, NodeCache nodes)
    {
        List<(double Count, double Bytes)> levels = LevelsAtFullSize(tree, nodes);
        (double leaves, double rows) = levels[^1];
        double buffered = levels.SkipLast(1).Sum(level => level.Bytes);
        double pivots = Math.Max(leaves, rows / nodes.Settings.BasementSize) * tree.KeySize;
        var structure = new Dictionary<string, double>
        {
            [Metric.Height.Key] = levels.Count,
            [Metric.LeafPages.Key] = leaves,
            [Metric.LeafFill.Key] = rows / leaves / nodes.Settings.NodeSize,
            [Metric.BufferedBytes.Key] = buffered,
        };
        IEnumerable<LevelShape> shapes = levels.Select(
            (level, depth) => new LevelShape(TreeLevels.Name(levels.Count - 1 - depth), level.Count, level.Bytes)
        );
        return new IndexShape(buffered + pivots, structure, [.. shapes]);
    }

    public static IReadOnlyList<PictureRow> Draw(FractalTree tree)
    {
        List<PictureRow> rows = [];
        foreach (FractalNode[] level in Levels(tree))
        {
            string name = TreeLevels.Name(level[0].Level);
            if (level[0].Level == 0)
            {
                rows.Add(new PictureRow(name, [.. level.Select(leaf => leaf.Names())]));
                continue;
            }

            IEnumerable<MessageBuffer> buffers = level.SelectMany(node => node.Buffers);
            rows.Add(new PictureRow(name, [.. level.Select(node => node.Names(1))]));
            rows.Add(new PictureRow("buffers", [.. buffers.Select(buffer => buffer.Names())]));
        }

        return rows;
    }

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
            CheckLeaf(node);
        }
        else
        {
            CheckInner(node, low, high, fanout);
        }
    }

    private static void CheckLeaf(FractalNode node)
    {
        Invariant.Require(
            node.Bytes == node.Entries.Take(node.Count).Sum(node.Tree.RowBytes),
            "a leaf counts its bytes"
        );
        Invariant.Require(node.Count < 2 || node.Size <= node.Tree.Capacity(node), "a leaf fits");
    }

    private static void CheckInner(FractalNode node, long low, long high, int fanout)
    {
        long[] keys = node.Keys;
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

    /// <summary>The nodes and bytes of each level, the root first.</summary>
    private static List<(double Count, double Bytes)> LevelsAtFullSize(FractalTree tree, NodeCache nodes)
    {
        FractalMiniature miniature = nodes.Miniature;
        List<FractalNode[]> built = Levels(tree);
        List<(double Count, double Bytes)> levels = [];
        foreach (FractalNode[] level in built)
        {
            levels.Add((level.Length * miniature.Thinning, miniature.AtFullSize(level.Total(node => node.Size))));
        }

        // A thinned tree's root stands for all the levels above its children, whose nodes are taken to be as full as
        // its lowest inner ones.
        if (built.Count > 1 && miniature.Thinning > 1)
        {
            double fanout =
                built.Count > 2
                    ? Math.Max(2, (double)built[^1].Length / built[^2].Length)
                    : UsualFill * nodes.Settings.Fanout;
            ExpandRoot(levels, fanout, nodes.Settings.Fanout);
        }

        return levels;
    }

    // The lowest of the new levels takes all the root's messages.
    private static void ExpandRoot(List<(double Count, double Bytes)> levels, double fanout, int mostChildren)
    {
        double bytes = levels[0].Bytes;
        levels.RemoveAt(0);
        while (levels[0].Count > 1)
        {
            double children = levels[0].Count;
            double parents = children <= mostChildren ? 1 : Math.Ceiling(children / fanout);
            levels.Insert(0, (parents, bytes));
            bytes = 0;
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
