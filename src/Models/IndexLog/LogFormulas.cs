using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The textbook costs of index+log.</summary>
internal static class LogFormulas
{
    public static IEnumerable<Formula> All(FormulaContext context, IndexLogSettings settings)
    {
        double row = context.Row;
        double copies = CleaningCost(1 / settings.MaxSpaceAmp);
        bool isHash = settings.Index == LogIndexKind.Hash;
        bool isTrie = settings.Index == LogIndexKind.Trie;
        (string held, double entry) =
            isTrie ? ("chunk + address", settings.TrieEntrySize(context.Data.KeySize))
            : isHash && !settings.HashHoldsKeys ? ("address", LogIndex.AddressSize)
            : ("key + address", context.Data.KeySize + LogIndex.AddressSize);
        Formula writeAmp =
            isTrie ? TrieWriteAmp(context, settings)
            : settings.MergeTrigger is { } trigger ? MergeWriteAmp(context, trigger)
            : CleanerWriteAmp(context, settings, copies);
        double probes =
            isTrie ? 0
            : settings.MergeTrigger is null ? copies
            : writeAmp.Value;
        double space = settings.MergeTrigger is { } dead
            ? Math.Min(settings.MaxSpaceAmp, 1 / (1 - (dead / 2)))
            : settings.MaxSpaceAmp;
        double search = isHash ? 1 : Bisect(context.Data.Rows);
        string symbols = isHash ? "1: a hash finds the key" : "log2(rows), rounded up";
        string numbers = isHash ? "1" : Text($"log2({context.Data.Rows})");
        string runs =
            settings.Index == LogIndexKind.Lsm
                ? "The index is an LSM, which searches its memtable and several runs."
                : "That is one search of the index.";
        return
        [
            new(Get, symbols, numbers, search, context["operations.get.comparisonsPerOp"], runs),
            .. isHash
                ? []
                : new Formula[]
                {
                    new(Seek, symbols, numbers, search, context["seek.comparisons"], runs),
                    new(
                        Next,
                        "none, but a read of the log for each row",
                        "0",
                        0,
                        context["merge.perRow"] ?? 0,
                        "Only an LSM index has runs to merge."
                    ),
                },
            new(
                Insert,
                "one search x (1 + records that GC probes)",
                Text($"{search} x (1 + {probes})"),
                search * (1 + probes),
                context["insert.comparisons"],
                isTrie
                    ? "Compaction walks the trie in order, and probes nothing. "
                        + "A key put twice in a batch is searched for once."
                    : "GC asks the index about every record, live or dead. An LSM index also compares as it compacts."
            ),
            new(
                ReadAmp,
                "uncached share x record / row",
                Text($"{context.Uncached} x {row + settings.RecordOverhead} / {row}"),
                context.Uncached * (row + settings.RecordOverhead) / row,
                context["readAmp"],
                "A read fetches only its record. Index pages that miss the cache add to that, and skew takes from it."
            ),
            writeAmp,
            new(
                SpaceAmp,
                $"space allowed + ({held}) / row",
                Text($"{space} + {(isHash ? 0 : entry)} / {row}"),
                space + (isHash ? 0 : entry / row),
                context["spaceAmp"],
                "Records have headers, and the log only reaches its limit once rows have been overwritten."
            ),
            new(
                CacheAmp,
                $"({held}) / row",
                Text($"{entry} / {row}"),
                entry / row,
                context["cacheAmp"],
                "The one read goes to the log, so the whole index has to be in memory, with its own overhead."
            ),
        ];
    }

    private static Formula CleanerWriteAmp(FormulaContext context, IndexLogSettings settings, double copies)
    {
        const string Cleaning = "(1 - v), where v = exp(-(1 - v) x space allowed) is live in a collected segment";
        double mutable = Math.Min(1, (settings.MutableShare ?? 0) * context.Cache / context.Bytes);
        double live = 1 - (1 / copies);
        return settings.MutableShare is null
            ? new(
                WriteAmp,
                "1 / " + Cleaning,
                Text($"1 / (1 - {live})"),
                copies,
                context["writeAmp"],
                "The formula is for uniform keys and the oldest segment. "
                    + "Greedy GC does better, and headers and the index's own pages add to it."
            )
            : new(
                WriteAmp,
                "(1 - mutable share of rows) / " + Cleaning,
                Text($"(1 - {mutable}) / (1 - {live})"),
                (1 - mutable) * copies,
                context["writeAmp"],
                "The formula is for uniform keys. "
                    + "Under skew the hot rows stay in the mutable tail, where updates write nothing."
            );
    }

    private static Formula MergeWriteAmp(FormulaContext context, double trigger) =>
        new(
            WriteAmp,
            "1 / dead share that starts a merge",
            Text($"1 / {trigger}"),
            1 / trigger,
            context["writeAmp"],
            "A merge also takes segments that are less dead, which adds to it. "
                + "Under skew new segments die fast, which takes from it."
        );

    // Every byte written leaves as many stale, and a compaction copies the live data once for each (space allowed - 1)
    // of it that is stale.
    private static Formula TrieWriteAmp(FormulaContext context, IndexLogSettings settings)
    {
        double keys = settings.WriteBufferKeys;
        double row = context.Row;
        double space = settings.MaxSpaceAmp;
        double nodes =
            context.Levels.SkipLast(1).Sum(level => level.Count * (1 - Math.Exp(-keys / Math.Max(1, level.Count))))
            / keys;
        return new(
            WriteAmp,
            "(row + nodes a batch changes per key x node) / row x space allowed / (space allowed - 1)",
            Text($"({row} + {nodes} x {settings.Pages.PageSize}) / {row} x {space} / {space - 1}"),
            (row + (nodes * settings.Pages.PageSize)) / row * space / (space - 1),
            context["writeAmp"],
            "The formula is for uniform keys. "
                + "Hot keys share a batch's nodes, and garbage passes its limit while a compaction runs."
        );
    }
}
