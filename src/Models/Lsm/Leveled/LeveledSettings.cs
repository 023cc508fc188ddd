using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of leveled compaction.</summary>
public sealed record LeveledSettings
{
    [Setting("The target size of the level that L0 compacts into.", Unit.Bytes, Min = 64)]
    public long BaseLevelSize { get; init; } = 256 * Size.MiB;

    [Setting("Whether targets are worked out from the largest level upwards, which keeps space amplification near 1 + 1 / fanout.")]
    public bool DynamicLevels { get; init; } = true;

    [Setting("The most levels, L0 included.", Min = 2, Max = 100)]
    public int Levels { get; init; } = 24;

    [Setting("Whether output files end where files of the level below do, which makes their own compaction cheaper.")]
    public bool AlignFiles { get; init; } = true;

    [Setting("The most that one compaction should come to read. By default 25 files, as in RocksDB.", Unit.Bytes, Min = 64)]
    public long? MaxCompactionSize { get; init; }

    // Compaction debt can add a multiple of the data while writers outrun it.
    internal double SpaceNeeded(LsmSettings lsm, DataSettings data, double runSize) =>
        (runSize * (DynamicLevels ? 1.3 + (1 / (lsm.Fanout - 1)) : 2.5)) + Math.Min(runSize, lsm.DebtSlowdown) + lsm.SpaceInFlight(data) + BaseLevelSize;
}

/// <summary>Each level below L0 is one sorted run, a fixed multiple of the one above, and is compacted a file at a time.</summary>
public sealed record LeveledLsmSettings : StoreSettings
{
    [Inline]
    public LsmSettings Lsm { get; init; } = new();

    [Inline]
    public LeveledSettings Leveled { get; init; } = new();

    public override long MaxScale(DataSettings data) => Lsm.MaxScale(data);

    public override double SpaceNeeded(DataSettings data) => Leveled.SpaceNeeded(Lsm, data, Lsm.RunSize(data.Bytes, data.Entries));

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new LsmEngine(store, Lsm);
        return spec => engine.Open(spec, new LeveledPolicy(Lsm, Leveled, store.Context.Scale));
    }
}
