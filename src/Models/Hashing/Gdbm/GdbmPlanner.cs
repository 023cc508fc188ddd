using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Hashing.Gdbm;

internal sealed class GdbmPlanner(GdbmSettings settings, DataSettings data) : EnginePlanner(data)
{
    public override long MaxScale => GdbmMiniature.MaxScale(settings, Data);

    public override double SpaceNeeded
    {
        get
        {
            // A record of just over half a block can waste the rest. Values of changing size leave more holes.
            double records = (HasOneSize ? 2 : 4) * Data.Bytes;

            // A bucket that has just split is half full, and it holds on to a few blocks for its records.
            const int BlocksPerBucket = 1 + FileSpace.ExtentsPerBucket;
            double buckets = 1 + (2 * Data.Entries / settings.SlotsPerBucket);
            return records + (buckets * BlocksPerBucket * settings.BlockSize);
        }
    }

    // A record of the same size is overwritten where it lies.
    public override double OverwritesToAge => HasOneSize && Data.Entries == Data.Rows ? 0 : base.OverwritesToAge;

    private bool HasOneSize => Data.ValueDistribution == ValueDistribution.Fixed;
}
