using IndexSim.Core;

namespace IndexSim.Models;

internal sealed class RawPlanner(DataSettings data) : EnginePlanner(data)
{
    public override double SpaceNeeded => Data.Bytes;
}
