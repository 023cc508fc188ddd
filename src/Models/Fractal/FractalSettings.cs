using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Fractal;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models;

/// <summary>A B-tree whose inner nodes buffer writes, so that one write of a large leaf carries many of them.</summary>
[Component("fractal-tree", "Tree with message buffers in its inner nodes, and large leaves that are read in parts")]
public sealed partial record FractalSettings : StoreSettings
{
    public FractalSettings()
    {
        DirectIo = true;
        CacheShare = 0.75;
    }

    [Setting(
        "The most bytes in a leaf, or in an inner node's buffers, before compression.",
        Unit.Bytes,
        Min = Size.KiB,
        Max = 256 * Size.MiB
    )]
    public int NodeSize { get; init; } = 4 * Size.MiB;

    [Setting(
        "Bytes in a basement node, the part of a leaf that a get reads, before compression.",
        Unit.Bytes,
        Min = 256,
        Max = 256 * Size.MiB
    )]
    public int BasementSize { get; init; } = 64 * Size.KiB;

    [Setting("The most children of an inner node.", Min = 4, Max = 16_384)]
    public int Fanout { get; init; } = 16;

    [Setting("The codec for nodes. The cache holds them uncompressed.")]
    public Codec Compression { get; init; } = Codec.None;

    [Setting(
        "Bytes for each row of a leaf, beyond its key and value. Assumed: two lengths and a type.",
        Unit.Bytes,
        Max = 1024
    )]
    public int RowOverhead { get; init; } = 9;

    [Setting(
        "Bytes for each message, beyond its key and value. Assumed: two lengths, a type and a sequence number.",
        Unit.Bytes,
        Max = 1024
    )]
    public int MessageOverhead { get; init; } = 18;

    [Setting("Whether an insert first reads its key, to check that it is new.")]
    public bool UniqueChecks { get; init; }

    [Setting(
        "Take a checkpoint after this much log. By default a quarter of the data, from 64 MiB to 4 GiB.",
        Unit.Bytes,
        Min = 64 * Size.KiB
    )]
    public long? LogSize { get; init; }

    [Setting("Also take a checkpoint this often, or never if 0. Timed mode only.")]
    public Duration CheckpointInterval { get; init; }

    [Setting(
        "Buffers that a cleaner flushes each second, though their nodes are not full. Timed mode only.",
        Unit.Number,
        Max = 100_000
    )]
    public double CleanerRate { get; init; }

    [Setting("Threads that flush buffers. Assumed.", Min = 1, Max = 256)]
    public int FlushThreads { get; init; } = 4;

    [Setting("Threads that compress and write evicted nodes. Assumed.", Min = 1, Max = 256)]
    public int EvictionThreads { get; init; } = 8;

    [Setting("Threads that compress and write a checkpoint's nodes. Assumed.", Min = 1, Max = 256)]
    public int CheckpointThreads { get; init; } = 4;

    public override IEnumerable<SettingProblem> Check()
    {
        if (BasementSize > NodeSize)
        {
            yield return new(
                nameof(BasementSize),
                $"A basement node must not be larger than a node, which is {Size.Text(NodeSize)}."
            );
        }

        if (CheckpointInterval.Nanoseconds > 0 && CheckpointInterval.Nanoseconds < 1_000_000)
        {
            yield return new(nameof(CheckpointInterval), "The interval must be 0 or at least 1 ms.");
        }
    }

    public override EnginePlanner Planner(DataSettings data) => new FractalPlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new FractalFormulas(context, this).All());

    private protected override IEnumerable<string> Timed() => [nameof(CheckpointInterval), nameof(CleanerRate)];

    internal long LogSizeFor(DataSettings data) => LogSize ?? RecoveryLog.DefaultSize(data);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var nodes = new NodeCache(store, this);
        var flusher = new BufferFlusher(nodes);
        store.Add(nodes);
        store.Add(flusher);
        store.Add(new NodeCheckpointer(nodes));
        return spec => new FractalTree(nodes, flusher, spec);
    }
}
