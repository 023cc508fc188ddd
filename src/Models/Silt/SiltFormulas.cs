using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Silt;

/// <summary>The costs of SILT under uniform overwrites, halfway between two merges.</summary>
internal sealed class SiltFormulas(FormulaContext context, SiltSettings settings)
{
    private const double Full = SiltSettings.Occupancy;

    private readonly double _slots = settings.SlotsFor(context.Data);

    private double Row => context.Row;

    private double Record => Row + settings.RecordOverhead;

    private double PartitionKeys => (double)context.Data.Rows / settings.Partitions;

    private double HashStores => settings.HashStoresPerMerge / 2.0;

    private double KeysMerged => settings.HashStoresPerMerge * _slots * Full;

    private double Tags => Math.Pow(2, settings.TagBits);

    private double ReadsPerGet => 1 + ((HashStores + 1) * 2 * CuckooTable.Ways * Full / Tags);

    private string ReadsInNumbers => Text($"1 + {HashStores + 1} x 8 x {Full} / {Tags}");

    public IEnumerable<Formula> All() => [Gets(), Inserts(), Reads(), Writes(), Space(), Cache()];

    private Formula Gets() =>
        new(
            Get,
            "1 + stores x 8 slots x occupancy / tags",
            ReadsInNumbers,
            ReadsPerGet,
            context[Metric.ComparisonsPerOp.OfKind("get")],
            "A key is compared only when a record is read. Tags and the trie take time, but compare no keys."
        );

    private Formula Inserts() =>
        new(
            Insert,
            "log2(keys merged) + 1 + partition / keys merged",
            Text($"log2({KeysMerged}) + 1 + {PartitionKeys} / {KeysMerged}"),
            Math.Log2(KeysMerged) + 1 + (PartitionKeys / KeysMerged),
            context[FormulaMetrics.InsertComparisons],
            "The merge sorts the hash stores and then passes over the partition. "
                + "A key that is overwritten in its log is sorted once."
        );

    private Formula Reads() =>
        new(
            ReadAmp,
            "(1 + stores x 8 slots x occupancy / tags) x record / row",
            Text($"({ReadsInNumbers}) x {Record} / {Row}"),
            ReadsPerGet * Record / Row,
            context[Metric.ReadAmp],
            "A get reads its record, and one more for each tag that matches by chance. "
                + "The device rounds a read up to its sectors."
        );

    private Formula Writes() =>
        new(
            WriteAmp,
            "(log + hash store + partition / keys merged) x record / row",
            Text($"(1 + 1 / {Full} + {PartitionKeys} / {KeysMerged}) x {Record} / {Row}"),
            (1 + (1 / Full) + (PartitionKeys / KeysMerged)) * Record / Row,
            context[Metric.WriteAmp],
            "Skew overwrites keys within a log, and a merge that starts late takes more hash stores. "
                + "Both write less."
        );

    private Formula Space()
    {
        // The log store is half full on average.
        double stores = HashStores + 0.5;
        return new(
            SpaceAmp,
            "(1 + stores x slots / partition) x record / row",
            Text($"(1 + {stores} x {_slots} / {PartitionKeys}) x {Record} / {Row}"),
            (1 + (stores * _slots / PartitionKeys)) * Record / Row,
            context[Metric.SpaceAmp],
            "A running merge also holds a second copy of its partition."
        );
    }

    private Formula Cache()
    {
        double logSlot = settings.TagSize + CuckooStore.OffsetSize;
        double bytesPerSlot = (HashStores * settings.TagSize) + logSlot;
        return new(
            CacheAmp,
            "(trie + (hash stores x tag + tag + offset) x slots / partition) / row",
            Text($"({settings.TrieBytesPerKey} + ({HashStores} x {settings.TagSize} + {logSlot}) x ")
                + Text($"{_slots} / {PartitionKeys}) / {Row}"),
            (settings.TrieBytesPerKey + (bytesPerSlot * _slots / PartitionKeys)) / Row,
            context[Metric.CacheAmp],
            "Memory rises with each hash store and falls at a merge. "
                + Text($"The run ended with {context[Metric.HashStores]} hash stores.")
        );
    }
}
