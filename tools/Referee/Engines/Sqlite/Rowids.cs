using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Workloads;

namespace IndexSim.Referee.Engines.Sqlite;

/// <summary>
/// Turns a workload's keys into rowids in the same order. A rowid takes more bytes the larger it is, so rows are
/// numbered without gaps unless the workload needs keys between them.
/// </summary>
/// <param name="spec">The case.</param>
/// <param name="size">The bytes that each rowid should take, if that is given.</param>
internal sealed class Rowids(CaseSpec spec, int? size)
{
    // Room after each loaded row for 31 inserts, and for an absent key after each.
    private const int Gap = 64;

    private readonly long _first = size > 1 ? 1L << (7 * (size.Value - 1)) : 0;
    private readonly bool _hasGaps = spec.Phases.Any(phase => NeedsGaps(phase.Workload, spec.Data));

    // Keys that share a slot ascend in the order in which they are inserted.
    private readonly Dictionary<long, List<long>> _insertsBySlot = [];

    public long Of(long key)
    {
        long slot = Key.SlotOf(key);
        long isAbsent = key % 2;
        long place = (2 * PlaceInSlot(key - isAbsent)) + isAbsent;
        int room = _hasGaps ? Gap : 1;
        return place < room
            ? _first + (slot * room) + place
            : throw RealCase.Unsupported("There is no rowid left between two rows. Set without_rowid.");
    }

    private static bool NeedsGaps(WorkloadSettings workload, DataSettings data) =>
        workload is MixSettings { Mix.GetAbsent: > 0 }
        || (workload.Profile().Inserts > 0 && data.LoadOrder != LoadOrder.Sequential);

    private int PlaceInSlot(long key)
    {
        long slot = Key.SlotOf(key);
        if (key == Key.At(slot))
        {
            return 0;
        }

        _insertsBySlot.TryAdd(slot, []);
        List<long> inserts = _insertsBySlot[slot];
        if (!inserts.Contains(key))
        {
            inserts.Add(key);
        }

        return 1 + inserts.IndexOf(key);
    }
}
