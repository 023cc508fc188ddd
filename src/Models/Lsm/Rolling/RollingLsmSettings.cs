using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Rolling;

namespace IndexSim.Models;

/// <summary>The LSM-tree as O'Neil, Cheng, Gawlick and O'Neil described it in 1996.</summary>
[Component("lsm-rolling", "O'Neil's original LSM: no L0, and a merge that rolls through the keys")]
public sealed partial record RollingLsmSettings : StoreSettings
{
    [Setting("S0, the size of the component in memory.", Unit.Bytes, Min = 64, Max = 64 * Size.GiB)]
    public long MemtableSize { get; init; } = 64 * Size.MiB;

    [Setting(
        "How many components there are, the one in memory included. By default, as many as the fanout calls for.",
        Min = 2,
        Max = 32
    )]
    public int? Components { get; init; }

    [Setting(
        "The largest ratio between components' sizes. The ratio is the same between all of them.",
        Unit.Number,
        Min = 2,
        Max = 1e6
    )]
    public double Fanout { get; init; } = 10;

    [Setting("What a get reads.", Unit.Bytes, Min = 16, Max = 16 * Size.MiB)]
    public int PageSize { get; init; } = 4 * Size.KiB;

    [Setting(
        "The multi-page block, which is what a merge reads and writes. The paper's.",
        Unit.Bytes,
        Min = 64,
        Max = 64 * Size.MiB
    )]
    public int BlockSize { get; init; } = 256 * Size.KiB;

    [Setting("Bloom filter bits for each key. The paper has none.", Unit.Number, Max = 100)]
    public double BloomBitsPerKey { get; init; }

    [Setting(
        "Whether a merge waits until its source is full. "
            + "It then carries twice that in a circuit, where the paper's carries it once."
    )]
    public bool Snowshovel { get; init; }

    /// <summary>Pages are packed, and entries have no sequence numbers.</summary>
    internal LsmSettings Files =>
        new()
        {
            BlockSize = PageSize,
            EntryOverhead = 0,
            BloomBitsPerKey = BloomBitsPerKey,
        };

    public override EnginePlanner Planner(DataSettings data) => new RollingPlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new RollingFormulas(context, this).All());

    internal int Merges(DataSettings data) =>
        Components - 1 ?? (int)Math.Clamp(Math.Ceiling(Math.Log(data.Bytes / MemtableSize, Fanout)), 1, 31);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var files = new FileStock(store, new ObsoleteFiles(store.Context.Files, waitsForJobs: false));
        return spec => new RollingTree(store, this, spec, files);
    }

    /// <summary>The ratio between the sizes of neighbouring components.</summary>
    internal double Ratio(double bytes, DataSettings data) =>
        Math.Pow(Math.Max(1, bytes / MemtableSize), 1.0 / Merges(data));
}
