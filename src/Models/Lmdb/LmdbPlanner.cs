using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Lmdb;

internal sealed class LmdbPlanner(LmdbSettings settings, DataSettings data) : PageFilePlanner(settings.PageSize, data)
{
    // Pages may be half full. Half as much again is assumed to cover the free pages of all but huge transactions.
    public override double SpaceNeeded => 3 * (Data.Bytes + (Data.Entries * NodeFormat.Overhead));
}
