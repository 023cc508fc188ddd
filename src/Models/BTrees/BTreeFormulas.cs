using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Shared;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.BTrees;

/// <summary>
/// The textbook costs of a B-tree, with its rows in the leaves or, if <paramref name="hasHeap"/>, behind them.
/// </summary>
internal sealed class BTreeFormulas(FormulaContext context, int pageSize, bool hasHeap)
{
    // A key and a page number, or a key and a row's address.
    private readonly double _pointer = context.Data.KeySize + 8;

    // Random inserts leave pages ln 2 full (Yao, 1978).
    private readonly double _fill = context.Data.LoadOrder == LoadOrder.Sequential ? 1 : Math.Log(2);

    /// <summary>Pages written for each one that is changed, and why.</summary>
    public (int Count, string Name) Copies { get; init; } = (1, "");

    public string WriteReason { get; init; } =
        "That is the worst case, a page for each row. A page that is changed again while it is dirty is written once.";

    private double RowsPerLeaf => Math.Max(1, _fill * pageSize / (hasHeap ? _pointer : context.Row));

    private double Fanout => Math.Max(2, _fill * pageSize / _pointer);

    private string SecondaryNote =>
        context.Data.SecondaryIndexes.Count > 0 ? " Secondary indexes are not in the formula." : "";

    public static IEnumerable<Formula> InPlace(FormulaContext context, PageSettings pages, bool hasHeap)
    {
        var formulas = new BTreeFormulas(context, pages.PageSize, hasHeap)
        {
            Copies = pages.Doublewrite ? (2, "doublewrite x ") : (1, ""),
        };
        return formulas.All();
    }

    public static IEnumerable<Formula> OfCopyOnWrite(FormulaContext context, int pageSize)
    {
        const string Reason =
            "A leaf that moves changes its parents too. A checkpoint shares those among many leaves, "
            + "unless every commit takes one; rows share a dirty leaf.";
        return new BTreeFormulas(context, pageSize, hasHeap: false) { WriteReason = Reason }.All();
    }

    public static IEnumerable<Formula> Searches(FormulaContext context, IReadOnlyList<FormulaTerm> terms)
    {
        const string Reason =
            "A search in a page is charged log2 of its entries, not rounded up, and pages of uneven size add a little.";
        Formula Search(string topic, Metric metric, string reason) =>
            new(
                topic,
                "log2(rows), rounded up",
                Text($"log2({context.Data.Rows})"),
                Bisect(context.Data.Rows),
                context[metric],
                reason
            );
        return
        [
            Search(Get, Metric.ComparisonsPerOp.OfKind("get"), Reason) with
            {
                Terms = terms,
            },
            Search(Seek, Metric.ComparisonsPerOp.OfKind("scan"), "A seek is the same descent as a get."),
            new(
                Next,
                "none: the next row is beside this one",
                "0",
                0,
                context[Metric.MergePerRow] ?? 0,
                "Nothing is merged, so the two agree."
            ),
            Search(
                Insert,
                FormulaMetrics.InsertComparisons,
                "An insert is the same descent too. Secondary indexes, purge and GC add searches of their own."
            ),
        ];
    }

    public IEnumerable<Formula> All() =>
        [.. Searches(context, Terms()), RandomIos(), Reads(), Writes(), Space(), Cache()];

    /// <summary>The comparisons in a page of each level, leaves first.</summary>
    private static double[] ComparisonsByLevel(double rows, List<double> pages)
    {
        double[] comparisons = new double[pages.Count];
        for (int level = 0; level < pages.Count; level++)
        {
            double entries = level == 0 ? rows : pages[level - 1];
            comparisons[level] = Math.Log2(entries / pages[level]);
        }

        return comparisons;
    }

    private Formula RandomIos()
    {
        double misses = UncachedLevels();
        return new(
            "Insert, random IOs (O'Neil)",
            "uncached levels + 1",
            Text($"{misses} + 1"),
            misses + 1,
            context[FormulaMetrics.InsertPageIos],
            "The 1 is the page written back, which rows share when their page stays in the cache." + SecondaryNote
        );
    }

    private Formula Reads()
    {
        double misses = UncachedLevels();
        double row = context.Row;
        return new(
            ReadAmp,
            "uncached levels x page / row",
            Text($"{misses} x {pageSize} / {row}"),
            misses * pageSize / row,
            context[Metric.ReadAmp],
            "The formula takes keys as uniform and a read as one row. Skew and scans read less; "
                + "headers leave room for fewer rows in the cache."
        );
    }

    private Formula Writes()
    {
        string factor = Copies.Count > 1 ? $"{Copies.Count} x " : "";
        return new(
            WriteAmp,
            $"{Copies.Name}page / row",
            Text($"{factor}{pageSize} / {context.Row}"),
            Copies.Count * pageSize / context.Row,
            context[Metric.WriteAmp],
            WriteReason
        );
    }

    private Formula Space()
    {
        double row = context.Row;
        string stored = hasHeap ? Text($"1 + {_pointer} / {row}") : "1";
        return new(
            SpaceAmp,
            hasHeap ? "1 + (key + pointer) / row / fill" : "1 / fill",
            Text($"{stored} / {_fill}"),
            hasHeap ? 1 + (_pointer / row / _fill) : 1 / _fill,
            context[Metric.SpaceAmp],
            Text($"Leaves are {context[Metric.LeafFill]:0%} full here, and each row and page has a header.")
                + SecondaryNote
        );
    }

    private Formula Cache() => hasHeap ? CacheForEveryKey() : CacheForInnerPages();

    private Formula CacheForEveryKey() =>
        new(
            CacheAmp,
            "(key + pointer) / row / fill",
            Text($"{_pointer} / {context.Row} / {_fill}"),
            _pointer / context.Row / _fill,
            context[Metric.CacheAmp],
            "The one read goes to the heap, so every key has to be cached. Headers and inner pages add the rest."
        );

    private Formula CacheForInnerPages() =>
        new(
            CacheAmp,
            "(key + pointer) / (rows in a leaf x row) / fill",
            Text($"{_pointer} / ({RowsPerLeaf} x {context.Row}) / {_fill}"),
            _pointer / context.Row / _fill / RowsPerLeaf,
            context[Metric.CacheAmp],
            "Only a key for each leaf has to be cached. Headers and the levels above add the rest."
        );

    private List<double> Pages() => TreeLevels.UpToRoot([Math.Ceiling(context.Data.Rows / RowsPerLeaf)], Fanout);

    // The cache takes the levels from the root down, and holds a share of the first that does not fit.
    private double UncachedLevels()
    {
        List<double> fromRoot = Pages();
        fromRoot.Reverse();
        if (hasHeap)
        {
            fromRoot.Add(context.Bytes / pageSize);
        }

        double room = (double)context.Cache / pageSize;
        double misses = 0;
        foreach (double pages in fromRoot)
        {
            misses += Math.Max(0, 1 - (room / pages));
            room = Math.Max(0, room - pages);
        }

        return misses;
    }

    private FormulaTerm[] Terms()
    {
        IEnumerable<LevelShape> fromLeaves = context.Levels.Reverse().SkipWhile(level => level.Name != "leaves");
        double[] ideal = ComparisonsByLevel(context.Data.Rows, Pages());
        double[] built = ComparisonsByLevel(context.Data.Rows, [.. fromLeaves.Select(level => level.Count)]);
        List<FormulaTerm> terms = [];
        for (int level = Math.Max(ideal.Length, built.Length) - 1; level >= 0; level--)
        {
            string name = TreeLevels.Name(level);
            terms.Add(new FormulaTerm(name, ideal.ElementAtOrDefault(level), built.ElementAtOrDefault(level)));
        }

        return [.. terms];
    }
}
