using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.CopyOnWrite;

internal sealed class CopyOnWritePlanner(CopyOnWriteSettings settings, DataSettings data) : EnginePlanner(data)
{
    public override long MaxScale => PageMiniature.MaxScale(settings.PageSize, settings.LogSizeFor(Data), Data);

    public override double SpaceNeeded
    {
        get
        {
            // Pages may be half full, and are there twice: in the last checkpoint and live. So is the log.
            double rows = Data.Bytes + (Data.Entries * settings.RowOverhead);
            long log = settings.Wal ? settings.LogSizeFor(Data) : 0;
            return (4 * rows) + (2 * log);
        }
    }

    public override Allocation AllocationPerIndex(double writes) =>
        Allocation.OfPages(nameof(settings.PageSize), settings.PageSize, Data);
}
