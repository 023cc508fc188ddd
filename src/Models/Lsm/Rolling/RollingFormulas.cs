using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Lsm.Rolling;

/// <summary>The costs of the rolling merge, from O'Neil's paper.</summary>
internal sealed class RollingFormulas(FormulaContext context, RollingLsmSettings settings)
{
    private readonly int _merges = settings.Merges(context.Data);
    private readonly double _ratio = settings.Ratio(context.Bytes, context.Data);

    private double EntriesPerPage => settings.PageSize / context.Row;

    /// <summary>M in the paper.</summary>
    private double Batch => EntriesPerPage / (1 + _ratio);

    private double? SimulatedPagesMoved => context[FormulaMetrics.InsertBytesMoved] / settings.PageSize;

    private string WriteReason =>
        "The formula is for new keys. An overwrite replaces its old version, so a merge writes a little less."
        + (_merges > 1 ? " A middle component is half full on average, which halves the merge into it." : "");

    public IEnumerable<Formula> All() =>
        [Gets(), EntriesMerged(), RandomIos(), AgainstBTree(), Reads(), Writes(), Space(), Cache()];

    private double RowsIn(int component) => settings.MemtableSize * Math.Pow(_ratio, component) / context.Row;

    private Formula Gets()
    {
        double[] searches = [.. Enumerable.Range(0, _merges + 1).Select(component => Bisect(RowsIn(component)))];
        return new(
            Get,
            "searching each component",
            Text($"{searches}"),
            searches.Sum(),
            context[Metric.ComparisonsPerOp.OfKind("get")],
            "Some keys are found early, and filters spare a search."
        );
    }

    private Formula EntriesMerged() =>
        new(
            "M, entries merged into each page (O'Neil)",
            "(page / entry) x S0 / (S0 + S1)",
            Text($"({settings.PageSize} / {context.Row}) x 1 / (1 + {_ratio})"),
            Batch,
            2 * _merges / SimulatedPagesMoved,
            settings.Snowshovel
                ? "A merge that waits for a full source finds it twice as dense at the cursor as on average."
                : WriteReason
        );

    private Formula RandomIos()
    {
        double stream = context.StreamCost(settings.PageSize);
        double bTreeIos = context[FormulaMetrics.BTreePageIos] ?? 2;
        return new(
            "Insert, random IOs (O'Neil)",
            "merges x 2 x (IO_M / IO_S) / M",
            Text($"{_merges} x 2 x {stream} / {Batch}"),
            _merges * 2 * stream / Batch,
            SimulatedPagesMoved * stream,
            Text($"The gap is that of M. A B-tree takes {bTreeIos}.")
        );
    }

    private Formula AgainstBTree()
    {
        // A B-tree whose inner nodes are cached reads a leaf and writes it back.
        const double BTreeIos = 2;
        Formula own = RandomIos();
        return new(
            "Insert, against a B-tree (O'Neil)",
            "this tree's IOs / a B-tree's read and write",
            Text($"{own.Value} / {BTreeIos}"),
            own.Value / BTreeIos,
            own.Simulated / (context[FormulaMetrics.BTreePageIos] ?? BTreeIos),
            "Below 1 the LSM wins. The simulated figure is against the scenario's B-tree, if it has one."
        );
    }

    private Formula Reads()
    {
        int componentsRead = settings.BloomBitsPerKey > 0 ? 1 : _merges;
        return new(
            ReadAmp,
            "components read x page / row",
            Text($"{componentsRead} x {settings.PageSize} / {context.Row}"),
            componentsRead * EntriesPerPage,
            context[Metric.ReadAmp],
            "The cache holds the small components' pages, and some of the rest."
        );
    }

    private Formula Writes() =>
        new(
            WriteAmp,
            "merges x (1 + ratio)",
            Text($"{_merges} x (1 + {_ratio})"),
            _merges * (1 + _ratio),
            context[Metric.WriteAmp],
            WriteReason
        );

    private Formula Space() =>
        new(
            SpaceAmp,
            "1 + 1 / ratio",
            Text($"1 + 1 / {_ratio}"),
            1 + (1 / _ratio),
            context[Metric.SpaceAmp],
            "A component is empty just behind its cursor, so on average it is half full."
        );

    private Formula Cache()
    {
        double indexEntry = context.Data.KeySize + 8;
        double upperComponents = _merges > 1 && settings.BloomBitsPerKey == 0 ? 1 / _ratio : 0;
        return new(
            CacheAmp,
            "(key + pointer) / page + the upper components, or their filters",
            Text($"{indexEntry} / {settings.PageSize} + {upperComponents}"),
            (indexEntry / settings.PageSize) + upperComponents,
            context[Metric.CacheAmp],
            "Those components are about half full."
        );
    }
}
