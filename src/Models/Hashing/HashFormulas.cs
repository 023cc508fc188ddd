using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Hashing;

/// <summary>The textbook costs of a hash table with its rows in the buckets.</summary>
internal sealed class HashFormulas(FormulaContext context, HashTableSettings settings)
{
    private readonly int _page = settings.Pages.PageSize;

    // A bucket splits when it is full, as a B-tree's leaf does, so it too is ln 2 full on average.
    public IEnumerable<Formula> Extendible() =>
        [
            .. Common(
                Math.Log(2),
                "Buckets fill and split together, so the fill swings around ln 2 as the table doubles."
            ),
            new(
                CacheAmp,
                "directory slot / (page x fill)",
                Text($"{ExtendibleHash.SlotSize} / ({_page} x {Math.Log(2)})"),
                ExtendibleHash.SlotSize / (_page * Math.Log(2)),
                context[Metric.CacheAmp],
                "The directory is a power of two, so some buckets have several slots." + LargeValues
            ),
        ];

    /// <summary>
    /// Without a load to hold, buckets split as they overflow, and the fill is taken to be that of any splitting page.
    /// </summary>
    public IEnumerable<Formula> Linear(double? load) =>
        [
            .. Common(
                Math.Min(1, load ?? Math.Log(2)),
                "Buckets ahead of the split pointer hold twice as much as those behind it, "
                    + "and their overflow pages are partly empty."
            ),
            new(
                CacheAmp,
                "none: a bucket's address is computed",
                "0",
                0,
                context[Metric.CacheAmp],
                "A page that leads to an overflow page has to be cached. "
                    + Text($"This round of splits is {context[Metric.SplitShare]:0%} done.")
                    + LargeValues
            ),
        ];

    private string LargeValues =>
        context.Data.LargestValue > settings.LargestInline
            ? " Values above a quarter of a page lie outside their buckets, which the formula leaves out."
            : "";

    private Formula[] Common(double fill, string fillReason) =>
        [.. Searches(fill), Reads(fill), Writes(), Space(fill, fillReason)];

    private Formula[] Searches(double fill)
    {
        double rows = Math.Clamp(fill * _page / context.Row, 2, Math.Max(2, context.Data.Rows));
        Formula Search(string topic, Metric metric, string reason) =>
            new(topic, "log2(rows in a page)", Text($"log2({rows})"), Math.Log2(rows), context[metric], reason);
        return
        [
            Search(
                Get,
                Metric.ComparisonsPerOp.OfKind("get"),
                "The hash finds the bucket, whatever the table's size. An overflow page is another search."
            ),
            Search(
                Insert,
                FormulaMetrics.InsertComparisons,
                "A new key is sought in its whole bucket, and a split hashes the bucket's keys again."
            ),
        ];
    }

    private Formula Reads(double fill)
    {
        double row = context.Row;
        double misses = Math.Max(0, 1 - (context.Cache * fill / context.Bytes));
        return new(
            ReadAmp,
            "uncached share x page / row",
            Text($"{misses} x {_page} / {row}"),
            misses * _page / row,
            context[Metric.ReadAmp],
            "The formula takes keys as uniform and a bucket as one page. Skew reads less, and overflow pages more."
                + LargeValues
        );
    }

    private Formula Writes()
    {
        double row = context.Row;
        int copies = settings.Pages.Doublewrite ? 2 : 1;
        string copiesInWords = copies > 1 ? "doublewrite x " : "";
        string copiesInNumbers = copies > 1 ? "2 x " : "";
        return new(
            WriteAmp,
            $"{copiesInWords}page / row",
            Text($"{copiesInNumbers}{_page} / {row}"),
            copies * _page / row,
            context[Metric.WriteAmp],
            "That is the worst case, a page for each row. "
                + "A page that is changed again while it is dirty is written once."
        );
    }

    private Formula Space(double fill, string fillReason) =>
        new(
            SpaceAmp,
            "1 / fill",
            Text($"1 / {fill}"),
            1 / fill,
            context[Metric.SpaceAmp],
            Text($"Pages are {context[Metric.LeafFill]:0%} full here. ") + fillReason + LargeValues
        );
}
