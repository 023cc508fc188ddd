using System.Runtime.CompilerServices;
using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Lsm;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models.IndexLog;

internal sealed class IndexLogPlanner(IndexLogSettings settings, DataSettings data) : EnginePlanner(data)
{
    // What the index holds: each key with an address in place of its value.
    private readonly DataSettings _addresses = data with { ValueSize = LogIndex.AddressSize };

    public override long MaxScale => LargestScale(byLsm: Lsm.MaxScale);

    public override long? CoarsestScale => LargestScale(byLsm: Lsm.CoarsestScale!.Value);

    public override double SpaceNeeded
    {
        get
        {
            // The heads and the segments sealed just before them, and for each GC thread a victim and its copies.
            double segments = 4.0 + (3 * settings.GcThreads);
            double records = Data.Bytes + (Data.Entries * settings.RecordOverhead);
            return (records * MostSpaceAmp) + (segments * settings.SegmentSizeFor(Data)) + IndexSpace();
        }
    }

    public override double OverwritesToAge
    {
        get
        {
            // The log has to fill with garbage, and then be collected once.
            if (settings.Index != LogIndexKind.Trie)
            {
                return Math.Max(base.OverwritesToAge, settings.MaxSpaceAmp);
            }

            // A trie's stale leaves fill it sooner, and one compaction renews it all.
            int record = Data.KeySize + Data.ValueSize + settings.RecordOverhead;
            return 2 * (settings.MaxSpaceAmp - 1) * record / (record + settings.Pages.PageSize);
        }
    }

    private double MostSpaceAmp => settings.MaxSpaceAmp + ValueLog.GarbageSlack;

    private LsmPlanner Lsm => new([settings.Tree], _addresses);

    // The head and GC's head are each made with room for all their records.
    public override Allocation AllocationPerIndex(double writes)
    {
        double recordSize = Data.KeySize + Data.ValueSize + settings.RecordOverhead;
        double records = settings.SegmentSizeFor(Data) / recordSize;
        return new Allocation(nameof(settings.SegmentSize), 2 * records * Unsafe.SizeOf<Record>(), Shrinks: true);
    }

    private long LargestScale(long byLsm)
    {
        long byIndex = settings.Index switch
        {
            LogIndexKind.Btree => new PagePlanner(settings.Pages, Data).MaxScale,
            LogIndexKind.Lsm => byLsm,
            LogIndexKind.Trie => ValueLogMiniature.MaxScaleOfTrie(settings),
            _ => long.MaxValue,
        };
        return Math.Min(ValueLogMiniature.MaxScale(settings, Data), byIndex);
    }

    private double IndexSpace() =>
        settings.Index switch
        {
            LogIndexKind.Btree => new PagePlanner(settings.Pages, _addresses).SpaceNeeded
                + settings.Pages.LogSizeFor(Data),
            LogIndexKind.Lsm => Lsm.SpaceNeeded,
            LogIndexKind.Trie => TrieSpace(),
            _ => 0,
        };

    // Nodes may be half full and a batch may rewrite them all. The old log stays until the new one is whole.
    private double TrieSpace()
    {
        double nodeBytesPerKey = 4.0 * settings.TrieEntrySize(Data.KeySize);
        double oldLog = Data.Bytes + (Data.Entries * (settings.RecordOverhead + nodeBytesPerKey));
        return (oldLog * MostSpaceAmp) + (Data.Entries * nodeBytesPerKey);
    }
}
