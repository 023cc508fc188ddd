using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm.Rolling;

internal sealed class RollingPlanner(RollingLsmSettings settings, DataSettings data) : EnginePlanner(data)
{
    public override long MaxScale => RollingMiniature.MaxScale(settings, Data);

    public override double SpaceNeeded
    {
        get
        {
            // Assumed: a fifth for partly filled blocks, upper components at twice their size, and four memtables of
            // log.
            double ratio = Math.Min(settings.Fanout, Math.Max(2, Ratio));
            double components = Data.Bytes * (1.2 + (2 / (ratio - 1)));
            return components + (4.0 * settings.MemtableSize * Data.Entries / Data.Rows);
        }
    }

    // Two circuits of the last merge.
    public override double OverwritesToAge => Math.Min(base.OverwritesToAge, 4 / Ratio);

    private double Ratio => settings.Ratio(Data.Bytes, Data);

    // With a stated number of components, the ratio between them grows with the data, and each write costs that many
    // entries in a merge.
    public override SettingProblem? CheckEffort(double writes, double mostEntries)
    {
        if (settings.Components is null || Ratio * writes <= mostEntries)
        {
            return null;
        }

        return new SettingProblem(
            nameof(settings.Components),
            $"With so few components, the merges would rewrite more than the limit of {mostEntries:N0} simulated "
                + "entries. Use more components or a larger memtableSize, or shorten the run."
        );
    }
}
