using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Raw;

internal sealed class RawPlanner(DataSettings data) : EnginePlanner(data)
{
    public override double SpaceNeeded => Data.Bytes;
}
