using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Fractal;

/// <summary>The textbook costs of a buffered B-tree.</summary>
internal sealed class FractalFormulas(FormulaContext context, FractalSettings settings)
{
    private double Row => context.Row;

    private double Fanout => settings.Fanout;

    private double RowsPerNode => Math.Max(1, settings.NodeSize / Row);

    private double InnerLevels => Math.Ceiling(Math.Log(Math.Max(1, context.Bytes / settings.NodeSize), Fanout));

    private double Compression => context.Data.ShareLeftBy(settings.Compression);

    public IEnumerable<Formula> All() =>
        [
            Search(Get, Metric.ComparisonsPerOp.OfKind("get")),
            Search(Seek, FormulaMetrics.SeekComparisons),
            Nexts(),
            Inserts(),
            Reads(),
            Writes(),
            Space(),
            Cache(),
        ];

    private Formula Search(string topic, Metric metric)
    {
        double messagesPerBuffer = RowsPerNode / Fanout;
        return new(
            topic,
            "log2(rows) + inner levels x log2(messages in a buffer)",
            Text($"log2({context.Data.Rows}) + {InnerLevels} x log2({messagesPerBuffer})"),
            Bisect(context.Data.Rows) + (InnerLevels * Bisect(messagesPerBuffer)),
            context[metric],
            "An empty buffer is not searched, and nodes that are not full make the tree taller."
        );
    }

    private Formula Nexts() =>
        new(
            Next,
            "none: messages are applied to the basement node",
            "0",
            0,
            context[Metric.MergePerRow] ?? 0,
            "Each message that a scan meets costs a search."
        );

    private Formula Inserts() =>
        new(
            Insert,
            "levels x log2(messages in a node)",
            Text($"{InnerLevels + 1} x log2({RowsPerNode})"),
            (InnerLevels + 1) * Bisect(RowsPerNode),
            context[FormulaMetrics.InsertComparisons],
            "Appends go straight to the last leaf, and a check of uniqueness adds a get."
        );

    private Formula Reads() =>
        new(
            ReadAmp,
            "uncached share x basement node x compression / row",
            Text($"{context.Uncached} x {settings.BasementSize} x {Compression} / {Row}"),
            context.Uncached * settings.BasementSize * Compression / Row,
            context[Metric.ReadAmp],
            "Flushes read whole nodes, buffers can miss the cache too, and skew takes from it."
        );

    private Formula Writes()
    {
        double levelsBelowCache = Math.Ceiling(Math.Log(context.Bytes / Math.Max(1, context.Cache), Fanout));
        double uncached = Math.Clamp(levelsBelowCache, 1, Math.Max(1, InnerLevels));
        return new(
            WriteAmp,
            "uncached levels x fanout / 2 x compression",
            Text($"{uncached} x {Fanout} / 2 x {Compression}"),
            uncached * Fanout / 2 * Compression,
            context[Metric.WriteAmp],
            "The fullest buffer holds about twice the mean. "
                + "Nodes have fewer children than the fanout allows, and checkpoints write the cached levels too."
        );
    }

    private Formula Space()
    {
        double storedRow = Row + settings.RowOverhead;
        return new(
            SpaceAmp,
            "(1 + 1 / fanout) x (row + overhead) / row x compression",
            Text($"(1 + 1 / {Fanout}) x {storedRow} / {Row} x {Compression}"),
            (1 + (1 / Fanout)) * storedRow / Row * Compression,
            context[Metric.SpaceAmp],
            "A node that has been written since the last checkpoint is on the device twice."
        );
    }

    private Formula Cache() =>
        new(
            CacheAmp,
            "1 / fanout",
            Text($"1 / {Fanout}"),
            1 / Fanout,
            context[Metric.CacheAmp],
            "Every buffer has to be in memory. "
                + "They are empty after a load in key order, and half-full nodes double their share."
        );
}
