using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The costs of SILT under uniform overwrites, halfway between two merges.</summary>
internal static class SiltFormulas
{
    public static IEnumerable<Formula> All(FormulaContext context, SiltSettings settings)
    {
        const double Full = SiltSettings.Occupancy;
        double row = context.Row;
        double record = row + settings.RecordOverhead;
        double keys = (double)context.Data.Rows / settings.Partitions;
        double slots = settings.SlotsFor(context.Data);
        double stores = settings.HashStoresPerMerge / 2.0;
        double merged = settings.HashStoresPerMerge * slots * Full;
        double tags = Math.Pow(2, settings.TagBits);
        double reads = 1 + ((stores + 1) * 2 * CuckooTable.Ways * Full / tags);
        double logSlot = settings.TagSize + CuckooStore.OffsetSize;
        string readNumbers = Text($"1 + {stores + 1} x 8 x {Full} / {tags}");
        return
        [
            new(
                Get,
                "1 + stores x 8 slots x occupancy / tags",
                readNumbers,
                reads,
                context["operations.get.comparisonsPerOp"],
                "A key is compared only when a record is read. Tags and the trie take time, but compare no keys."
            ),
            new(
                Insert,
                "log2(keys merged) + 1 + partition / keys merged",
                Text($"log2({merged}) + 1 + {keys} / {merged}"),
                Math.Log2(merged) + 1 + (keys / merged),
                context["insert.comparisons"],
                "The merge sorts the hash stores and then passes over the partition. "
                    + "A key that is overwritten in its log is sorted once."
            ),
            new(
                ReadAmp,
                "(1 + stores x 8 slots x occupancy / tags) x record / row",
                Text($"({readNumbers}) x {record} / {row}"),
                reads * record / row,
                context["readAmp"],
                "A get reads its record, and one more for each tag that matches by chance. "
                    + "The device rounds a read up to its sectors."
            ),
            new(
                WriteAmp,
                "(log + hash store + partition / keys merged) x record / row",
                Text($"(1 + 1 / {Full} + {keys} / {merged}) x {record} / {row}"),
                (1 + (1 / Full) + (keys / merged)) * record / row,
                context["writeAmp"],
                "Skew overwrites keys within a log, and a merge that starts late takes more hash stores. "
                    + "Both write less."
            ),
            new(
                SpaceAmp,
                "(1 + stores x slots / partition) x record / row",
                Text($"(1 + {stores + 0.5} x {slots} / {keys}) x {record} / {row}"),
                (1 + ((stores + 0.5) * slots / keys)) * record / row,
                context["spaceAmp"],
                "A running merge also holds a second copy of its partition."
            ),
            new(
                CacheAmp,
                "(trie + (hash stores x tag + tag + offset) x slots / partition) / row",
                Text($"({settings.TrieBytesPerKey} + ({stores} x {settings.TagSize} + {logSlot}) x ")
                    + Text($"{slots} / {keys}) / {row}"),
                (settings.TrieBytesPerKey + (((stores * settings.TagSize) + logSlot) * slots / keys)) / row,
                context["cacheAmp"],
                "Memory rises with each hash store and falls at a merge. "
                    + Text($"The run ended with {context["structure.hashStores"]} hash stores.")
            ),
        ];
    }
}
