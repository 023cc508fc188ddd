using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The costs of the rolling merge, from O'Neil's paper.</summary>
internal static class RollingFormulas
{
    public static IEnumerable<Formula> All(FormulaContext context, RollingLsmSettings settings)
    {
        int merges = settings.Merges(context.Data);
        double ratio = settings.Ratio(context.Bytes, context.Data);
        double perPage = settings.PageSize / context.Row;
        double batch = perPage / (1 + ratio);
        double stream = context.StreamCost(settings.PageSize);
        double[] searches =
        [
            .. Enumerable
                .Range(0, merges + 1)
                .Select(i => Bisect(settings.MemtableSize * Math.Pow(ratio, i) / context.Row)),
        ];
        double? moved = context["insert.bytesMoved"] / settings.PageSize;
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
                Text($"({settings.PageSize} / {context.Row}) x 1 / (1 + {ratio})"),
                batch,
                2 * merges / moved,
                settings.Snowshovel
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
                Text($"{(settings.BloomBitsPerKey > 0 ? 1 : merges)} x {settings.PageSize} / {context.Row}"),
                (settings.BloomBitsPerKey > 0 ? 1 : merges) * perPage,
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
                    $"{context.Data.KeySize + 8} / {settings.PageSize} + {(merges > 1 && settings.BloomBitsPerKey == 0 ? 1 / ratio : 0)}"
                ),
                ((context.Data.KeySize + 8.0) / settings.PageSize)
                    + (merges > 1 && settings.BloomBitsPerKey == 0 ? 1 / ratio : 0),
                context["cacheAmp"],
                "Those components are about half full."
            ),
        ];
    }
}
