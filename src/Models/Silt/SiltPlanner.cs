using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Silt;

internal sealed class SiltPlanner(SiltSettings settings, DataSettings data) : EnginePlanner(data)
{
    public override long MaxScale => SiltMiniature.MaxScale(settings, Data);

    public override double SpaceNeeded
    {
        get
        {
            double sorted = Data.Bytes + (Data.Entries * settings.RecordOverhead);
            double shareBeingMerged = Math.Min(1, (double)settings.MergeThreads / settings.Partitions);

            // Writes stop at twice the hash stores of a merge. Each log has its records and a hash store in the making.
            double store = (settings.SlotsFor(Data) * sorted / Data.Rows) + (Size.Page * Data.Entries / Data.Rows);
            int logs = (SiltSettings.MostFrozenLogs + 1) * (SiltSettings.MostRecordsPerSlot + 1);
            int stores = (2 * settings.HashStoresPerMerge) + logs;
            return (sorted * (1 + shareBeingMerged)) + (settings.Partitions * stores * store);
        }
    }

    // Each merge leaves a partition as a load would, so two are enough.
    public override double OverwritesToAge
    {
        get
        {
            double twoMerges = 2.0 * settings.Partitions * settings.HashStoresPerMerge * settings.SlotsFor(Data);
            return Math.Min(base.OverwritesToAge, twoMerges / Data.Rows);
        }
    }

    // A partition has two tables after the load. Overwrites can fill more, however few rows there are.
    public override Allocation AllocationPerIndex(double writes)
    {
        double slots = (double)settings.Partitions * settings.SlotsFor(Data);
        int mostFrozen = (2 * settings.HashStoresPerMerge) + SiltSettings.MostFrozenLogs;
        double frozen = Math.Min(mostFrozen, Math.Floor(writes / (SiltSettings.MostRecordsPerSlot * slots)));
        return new Allocation(
            nameof(settings.LogSlots),
            (2 + frozen) * slots * CuckooTable.BytesPerSlot,
            Shrinks: true
        );
    }
}
