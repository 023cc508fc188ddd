using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The LSM-tree as O'Neil, Cheng, Gawlick and O'Neil described it in 1996.</summary>
[Component("lsm-rolling", "O'Neil's original LSM: no L0, and a merge that rolls through the keys")]
public sealed record RollingLsmSettings : StoreSettings
{
    [Setting("S0, the size of the component in memory.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long MemtableSize { get; init; } = 64 * Size.MiB;

    [Setting(
        "How many components there are, the one in memory included. By default, as many as the fanout calls for.",
        Min = 2,
        Max = 32
    )]
    public int? Components { get; init; }

    [Setting(
        "The largest ratio between components' sizes. The ratio is the same between all of them.",
        Unit.Number,
        Min = 2,
        Max = 1e6
    )]
    public double Fanout { get; init; } = 10;

    [Setting("What a get reads.", Unit.Bytes, Min = 16, Max = 16 * Size.MiB)]
    public int PageSize { get; init; } = 4 * Size.KiB;

    [Setting(
        "The multi-page block, which is what a merge reads and writes. The paper's.",
        Unit.Bytes,
        Min = 64,
        Max = 64 * Size.MiB
    )]
    public int BlockSize { get; init; } = 256 * Size.KiB;

    [Setting("Bloom filter bits for each key. The paper has none.", Unit.Number, Max = 100)]
    public double BloomBitsPerKey { get; init; }

    [Setting(
        "Whether a merge waits until its source is full. "
            + "It then carries twice that in a circuit, where the paper's carries it once."
    )]
    public bool Snowshovel { get; init; }

    /// <summary>Pages are packed, and entries have no sequence numbers.</summary>
    internal LsmSettings Files =>
        new()
        {
            BlockSize = PageSize,
            EntryOverhead = 0,
            BloomBitsPerKey = BloomBitsPerKey,
        };

    // The component in memory has to keep enough rows, and the largest one enough blocks.
    public override long MaxScale(DataSettings data) =>
        Math.Min(
            MemtableSize / Math.Max(4 * Size.Page, 64L * (data.KeySize + data.ValueSize)),
            (long)(data.Bytes / 64 / Scale.PagesPerFile / Size.Page)
        );

    public override double SpaceNeeded(DataSettings data) =>
        (data.Bytes * (1.2 + (2 / (Math.Min(Fanout, Math.Max(2, Ratio(data.Bytes, data))) - 1))))
        + (4.0 * MemtableSize * data.Entries / data.Rows);

    // Two circuits of the last merge.
    public override double OverwritesToAge(DataSettings data) => Math.Min(2, 4 / Ratio(data.Bytes, data));

    public override IEnumerable<Formula> Explain(FormulaContext context)
    {
        int merges = Merges(context.Data);
        double ratio = Ratio(context.Bytes, context.Data);
        double perPage = PageSize / context.Row;
        double batch = perPage / (1 + ratio);
        double stream = context.StreamCost(PageSize);
        double[] searches =
        [
            .. Enumerable.Range(0, merges + 1).Select(i => Bisect(MemtableSize * Math.Pow(ratio, i) / context.Row)),
        ];
        double? moved = context["insert.bytesMoved"] / PageSize;
        string gap =
            "The formula is for new keys. An overwrite replaces its old version, so a merge writes a little less."
            + (merges > 1 ? " A middle component is half full on average, which halves the merge into it." : "");
        return
        [
            new(
                Get,
                "searching each component",
                Text($"{searches}"),
                searches.Sum(),
                context["operations.get.comparisonsPerOp"],
                "Some keys are found early, and filters spare a search."
            ),
            new(
                "M, entries merged into each page (O'Neil)",
                "(page / entry) x S0 / (S0 + S1)",
                Text($"({PageSize} / {context.Row}) x 1 / (1 + {ratio})"),
                batch,
                2 * merges / moved,
                Snowshovel
                    ? "A merge that waits for a full source finds it twice as dense at the cursor as on average."
                    : gap
            ),
            new(
                "Insert, random IOs (O'Neil)",
                "merges x 2 x (IO_M / IO_S) / M",
                Text($"{merges} x 2 x {stream} / {batch}"),
                merges * 2 * stream / batch,
                moved * stream,
                Text($"The gap is that of M. A B-tree takes {context["btree.pageIos"] ?? 2}.")
            ),
            new(
                ReadAmp,
                "components read x page / row",
                Text($"{(BloomBitsPerKey > 0 ? 1 : merges)} x {PageSize} / {context.Row}"),
                (BloomBitsPerKey > 0 ? 1 : merges) * perPage,
                context["readAmp"],
                "The cache holds the small components' pages, and some of the rest."
            ),
            new(
                WriteAmp,
                "merges x (1 + ratio)",
                Text($"{merges} x (1 + {ratio})"),
                merges * (1 + ratio),
                context["writeAmp"],
                gap
            ),
            new(
                SpaceAmp,
                "1 + 1 / ratio",
                Text($"1 + 1 / {ratio}"),
                1 + (1 / ratio),
                context["spaceAmp"],
                "A component is empty just behind its cursor, so on average it is half full."
            ),
            new(
                CacheAmp,
                "(key + pointer) / page + the upper components, or their filters",
                Text(
                    $"{context.Data.KeySize + 8} / {PageSize} + {(merges > 1 && BloomBitsPerKey == 0 ? 1 / ratio : 0)}"
                ),
                ((context.Data.KeySize + 8.0) / PageSize) + (merges > 1 && BloomBitsPerKey == 0 ? 1 / ratio : 0),
                context["cacheAmp"],
                "Those components are about half full."
            ),
        ];
    }

    internal int Merges(DataSettings data) =>
        Components - 1 ?? (int)Math.Clamp(Math.Ceiling(Math.Log(data.Bytes / MemtableSize, Fanout)), 1, 31);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var files = new FileStock(store);
        return spec => new RollingTree(store, this, spec, files);
    }

    private double Ratio(double bytes, DataSettings data) =>
        Math.Pow(Math.Max(1, bytes / MemtableSize), 1.0 / Merges(data));
}
