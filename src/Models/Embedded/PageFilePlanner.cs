using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Embedded;

/// <summary>Plans for an engine that keeps its trees in one file, and has no log that would have to shrink.</summary>
internal class PageFilePlanner(int pageSize, DataSettings data) : EnginePlanner(data)
{
    // Enough for the cache and the free pages to settle. Assumed.
    private const double OverwritesToSettle = 0.1;

    public override long MaxScale => PageMiniature.MaxScale(pageSize, logSize: long.MaxValue, Data);

    /// <summary>A row that is replaced by one of its own size does not change the shape of any page.</summary>
    public override double OverwritesToAge =>
        Data.Entries > Data.Rows || Data.ValueDistribution != ValueDistribution.Fixed
            ? base.OverwritesToAge
            : OverwritesToSettle;
}
