using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>
/// The format is that of GNU dbm 1.23 on a 64-bit machine. It has no log, and writes every change at once.
/// </summary>
[Component("hash-indirect", "Extendible hashing whose buckets only point to records")]
public sealed record GdbmSettings : StoreSettings
{
    /// <summary>A slot of the directory is a bucket's address in the file.</summary>
    internal const int AddressSize = 8;

    // A bucket starts with its six free extents and three counts.
    private const int BucketHeader = 112;

    // A 31-bit hash, the first four bytes of the key, an address and two lengths.
    private const int SlotSize = 24;

    public GdbmSettings()
    {
        Wal = false;
        CacheShare = 0.25;
    }

    [Setting(
        "Bytes in a bucket, and the unit in which the file grows. It is a power of two.",
        Unit.Bytes,
        Min = 512,
        Max = Size.MiB
    )]
    public int BlockSize { get; init; } = 4 * Size.KiB;

    [Setting("Whether freed space always goes to the list in the file's header, and not first to its bucket's list.")]
    public bool CentralFreeList { get; init; }

    [Setting("Whether freed space is joined with free neighbours in the same list.")]
    public bool CoalesceFreeSpace { get; init; }

    internal int SlotsPerBucket => (BlockSize - BucketHeader) / SlotSize;

    public override EnginePlanner Planner(DataSettings data) => new GdbmPlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new GdbmFormulas(context, this).All());

    public override IEnumerable<SettingProblem> Check() =>
        BitOperations.IsPow2(BlockSize)
            ? base.Check()
            : [new(nameof(BlockSize), $"A block is a power of two, and {BlockSize} B is not.")];

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var miniature = new GdbmMiniature(store.Context);
        store.Cache.UsableShare = miniature.CacheRounding(new ScaledBytes(store.Context.Memory.Cache), BlockSize);
        return spec => new GdbmTable(store, spec, this, miniature);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        [.. base.Unused(), new("the table has no log", nameof(Wal))];
}
