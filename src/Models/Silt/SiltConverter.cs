using IndexSim.Core;

namespace IndexSim.Models.Silt;

/// <summary>Turns frozen log stores into hash stores, first in the partition that has most waiting.</summary>
internal sealed class SiltConverter(SiltEngine engine) : SiltWorker(engine)
{
    public override string Pool => "flush";

    protected override SiltPartition? Pick()
    {
        SiltPartition? best = null;
        foreach (SiltPartition partition in Engine.Partitions)
        {
            if (partition.FrozenLogs > (best?.FrozenLogs ?? 0) && partition.Stores[partition.HashStores].Log.IsOnDevice)
            {
                best = partition;
            }
        }

        return best;
    }

    // The table already says where each record goes, so nothing is compared.
    protected override double Start(SiltPartition partition)
    {
        CuckooStore store = partition.Stores[partition.HashStores];
        Read(store.Log.File, store.Log.Bytes);
        Write(store.HashFile, store.HashBytes, Cause.Flush);
        return 0;
    }

    protected override void Finish(SiltPartition partition)
    {
        partition.FinishConversion();
        partition.Index.Show("a log store becomes a hash store");
    }
}
