using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Whole runs are merged, and a merge never rewrites the larger runs below it.</summary>
public sealed record TieredLsmSettings : StoreSettings
{
    [Inline]
    public LsmSettings Lsm { get; init; } = new();

    [Setting("The last tier is merged into one run once it holds this many times the live data.", Unit.Number, Min = 1.01, Max = 1000)]
    public double MaxSpaceAmp { get; init; } = 2;

    public override long MaxScale(DataSettings data) => Lsm.MaxScale(data);

    // The last tier, the run that takes it past its limit, the tiers above, and the output of merging it.
    public override double SpaceNeeded(DataSettings data) =>
        (Lsm.RunSize(data.Bytes, data.Entries) * (MaxSpaceAmp + 3)) + Lsm.SpaceInFlight(data) + (2 * Lsm.Fanout * Lsm.MemtableSize);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new LsmEngine(store, Lsm);
        return spec => engine.Open(spec, new TieredPolicy(Lsm, MaxSpaceAmp, () => Lsm.RunSize(spec.LiveRows() * (spec.KeySize + spec.ValueSize), spec.LiveRows())));
    }
}
