using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The textbook costs of a buffered B-tree.</summary>
internal static class FractalFormulas
{
    public static IEnumerable<Formula> All(FormulaContext context, FractalSettings settings)
    {
        double row = context.Row;
        double nodeRows = Math.Max(1, settings.NodeSize / row);
        double fanout = settings.Fanout;
        double levels = Math.Ceiling(Math.Log(Math.Max(1, context.Bytes / settings.NodeSize), fanout));
        double uncached = Math.Clamp(
            Math.Ceiling(Math.Log(context.Bytes / Math.Max(1, context.Cache), fanout)),
            1,
            Math.Max(1, levels)
        );
        double ratio = settings.Compression == Codec.None ? 1 : context.Data.CompressesTo;
        double search = Bisect(context.Data.Rows) + (levels * Bisect(nodeRows / fanout));
        string symbols = "log2(rows) + inner levels x log2(messages in a buffer)";
        string numbers = Text($"log2({context.Data.Rows}) + {levels} x log2({nodeRows / fanout})");
        const string Buffers = "An empty buffer is not searched, and nodes that are not full make the tree taller.";
        return
        [
            new(Get, symbols, numbers, search, context["operations.get.comparisonsPerOp"], Buffers),
            new(Seek, symbols, numbers, search, context["seek.comparisons"], Buffers),
            new(
                Next,
                "none: messages are applied to the basement node",
                "0",
                0,
                context["merge.perRow"] ?? 0,
                "Each message that a scan meets costs a search."
            ),
            new(
                Insert,
                "levels x log2(messages in a node)",
                Text($"{levels + 1} x log2({nodeRows})"),
                (levels + 1) * Bisect(nodeRows),
                context["insert.comparisons"],
                "Appends go straight to the last leaf, and a check of uniqueness adds a get."
            ),
            new(
                ReadAmp,
                "uncached share x basement node x compression / row",
                Text($"{context.Uncached} x {settings.BasementSize} x {ratio} / {row}"),
                context.Uncached * settings.BasementSize * ratio / row,
                context["readAmp"],
                "Flushes read whole nodes, buffers can miss the cache too, and skew takes from it."
            ),
            new(
                WriteAmp,
                "uncached levels x fanout / 2 x compression",
                Text($"{uncached} x {fanout} / 2 x {ratio}"),
                uncached * fanout / 2 * ratio,
                context["writeAmp"],
                "The fullest buffer holds about twice the mean. "
                    + "Nodes have fewer children than the fanout allows, and checkpoints write the cached levels too."
            ),
            new(
                SpaceAmp,
                "(1 + 1 / fanout) x (row + overhead) / row x compression",
                Text($"(1 + 1 / {fanout}) x {row + settings.RowOverhead} / {row} x {ratio}"),
                (1 + (1 / fanout)) * (row + settings.RowOverhead) / row * ratio,
                context["spaceAmp"],
                "A node that has been written since the last checkpoint is on the device twice."
            ),
            new(
                CacheAmp,
                "1 / fanout",
                Text($"1 / {fanout}"),
                1 / fanout,
                context["cacheAmp"],
                "Every buffer has to be in memory. "
                    + "They are empty after a load in key order, and half-full nodes double their share."
            ),
        ];
    }
}
