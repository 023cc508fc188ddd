using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.IndexLog;

/// <summary>The textbook costs of index+log.</summary>
internal sealed class LogFormulas(FormulaContext context, IndexLogSettings settings)
{
    // The bytes that GC of the oldest segment writes for each new one.
    private readonly double _copies = CleaningCost(1 / settings.MaxSpaceAmp);

    private bool IsHash => settings.Index == LogIndexKind.Hash;

    private bool IsTrie => settings.Index == LogIndexKind.Trie;

    private double SearchCost => IsHash ? 1 : Bisect(context.Data.Rows);

    public IEnumerable<Formula> All() =>
        [
            Search(Get, Metric.ComparisonsPerOp.OfKind("get")),
            .. Scans(),
            Inserts(),
            Reads(),
            Writes(),
            Space(),
            Cache(),
        ];

    private Formula Search(string topic, Metric metric)
    {
        string symbols = IsHash ? "1: a hash finds the key" : "log2(rows), rounded up";
        string numbers = IsHash ? "1" : Text($"log2({context.Data.Rows})");
        string runs =
            settings.Index == LogIndexKind.Lsm
                ? "The index is an LSM, which searches its memtable and several runs."
                : "That is one search of the index.";
        return new(topic, symbols, numbers, SearchCost, context[metric], runs);
    }

    private Formula[] Scans() => IsHash ? [] : [Search(Seek, FormulaMetrics.SeekComparisons), Nexts()];

    private Formula Nexts() =>
        new(
            Next,
            "none, but a read of the log for each row",
            "0",
            0,
            context[Metric.MergePerRow] ?? 0,
            "Only an LSM index has runs to merge."
        );

    private Formula Inserts()
    {
        double probes = GcProbesPerInsert();
        return new(
            Insert,
            "one search x (1 + records that GC probes)",
            Text($"{SearchCost} x (1 + {probes})"),
            SearchCost * (1 + probes),
            context[FormulaMetrics.InsertComparisons],
            IsTrie
                ? "Compaction walks the trie in order, and probes nothing. "
                    + "A key put twice in a batch is searched for once."
                : "GC asks the index about every record, live or dead. An LSM index also compares as it compacts."
        );
    }

    private double GcProbesPerInsert()
    {
        if (IsTrie)
        {
            return 0;
        }

        return settings.MergeTrigger is null ? _copies : Writes().Value;
    }

    private Formula Reads()
    {
        double record = context.Row + settings.RecordOverhead;
        return new(
            ReadAmp,
            "uncached share x record / row",
            Text($"{context.Uncached} x {record} / {context.Row}"),
            context.Uncached * record / context.Row,
            context[Metric.ReadAmp],
            "A read fetches only its record. Index pages that miss the cache add to that, and skew takes from it."
        );
    }

    private Formula Writes()
    {
        if (IsTrie)
        {
            return TrieWrites();
        }

        if (settings.MergeTrigger is { } trigger)
        {
            return MergeWrites(trigger);
        }

        return CleanerWrites();
    }

    private Formula CleanerWrites()
    {
        const string Cleaning = "(1 - v), where v = exp(-(1 - v) x space allowed) is live in a collected segment";
        double live = 1 - (1 / _copies);
        if (settings.MutableShare is not { } mutableShare)
        {
            return new(
                WriteAmp,
                "1 / " + Cleaning,
                Text($"1 / (1 - {live})"),
                _copies,
                context[Metric.WriteAmp],
                "The formula is for uniform keys and the oldest segment. "
                    + "Greedy GC does better, and headers and the index's own pages add to it."
            );
        }

        double mutable = Math.Min(1, mutableShare * context.Cache / context.Bytes);
        return new(
            WriteAmp,
            "(1 - mutable share of rows) / " + Cleaning,
            Text($"(1 - {mutable}) / (1 - {live})"),
            (1 - mutable) * _copies,
            context[Metric.WriteAmp],
            "The formula is for uniform keys. "
                + "Under skew the hot rows stay in the mutable tail, where updates write nothing."
        );
    }

    private Formula MergeWrites(double trigger) =>
        new(
            WriteAmp,
            "1 / dead share that starts a merge",
            Text($"1 / {trigger}"),
            1 / trigger,
            context[Metric.WriteAmp],
            "A merge also takes segments that are less dead, which adds to it. "
                + "Under skew new segments die fast, which takes from it."
        );

    // Every byte written leaves as many stale, and a compaction copies the live data once for each (space allowed - 1)
    // of it that is stale.
    private Formula TrieWrites()
    {
        double keys = settings.WriteBufferKeys;
        double row = context.Row;
        double space = settings.MaxSpaceAmp;
        double NodesChanged(LevelShape level) => level.Count * (1 - Math.Exp(-keys / Math.Max(1, level.Count)));
        double nodes = context.Levels.SkipLast(1).Sum(NodesChanged) / keys;
        return new(
            WriteAmp,
            "(row + nodes a batch changes per key x node) / row x space allowed / (space allowed - 1)",
            Text($"({row} + {nodes} x {settings.Pages.PageSize}) / {row} x {space} / {space - 1}"),
            (row + (nodes * settings.Pages.PageSize)) / row * space / (space - 1),
            context[Metric.WriteAmp],
            "The formula is for uniform keys. "
                + "Hot keys share a batch's nodes, and garbage passes its limit while a compaction runs."
        );
    }

    private Formula Space()
    {
        double space = settings.MergeTrigger is { } dead
            ? Math.Min(settings.MaxSpaceAmp, 1 / (1 - (dead / 2)))
            : settings.MaxSpaceAmp;
        (string held, double entry) = IndexEntry();

        // A hash index is only in memory.
        double stored = IsHash ? 0 : entry;
        return new(
            SpaceAmp,
            $"space allowed + ({held}) / row",
            Text($"{space} + {stored} / {context.Row}"),
            space + (stored / context.Row),
            context[Metric.SpaceAmp],
            "Records have headers, and the log only reaches its limit once rows have been overwritten."
        );
    }

    private Formula Cache()
    {
        (string held, double entry) = IndexEntry();
        return new(
            CacheAmp,
            $"({held}) / row",
            Text($"{entry} / {context.Row}"),
            entry / context.Row,
            context[Metric.CacheAmp],
            "The one read goes to the log, so the whole index has to be in memory, with its own overhead."
        );
    }

    /// <summary>What the index holds for each key.</summary>
    private (string Name, double Bytes) IndexEntry()
    {
        if (IsTrie)
        {
            return ("chunk + address", settings.TrieEntrySize(context.Data.KeySize));
        }

        if (IsHash && !settings.HashHoldsKeys)
        {
            return ("address", LogIndex.AddressSize);
        }

        return ("key + address", context.Data.KeySize + LogIndex.AddressSize);
    }
}
