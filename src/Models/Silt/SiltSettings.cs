using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Silt;

namespace IndexSim.Models;

/// <summary>
/// The paper is Lim, Fan, Andersen and Kaminsky, SOSP 2011. The log store is the log, and there is no cache of rows.
/// </summary>
[Component("silt", "SILT: log, hash, sorted stores; not compared with the real system")]
public sealed partial record SiltSettings : StoreSettings
{
    /// <summary>The paper's tables take 93% of their slots before an insert fails.</summary>
    internal const double Occupancy = 0.93;

    /// <summary>Overwrites take no new slot, so a log is also frozen at this many records a slot. Assumed.</summary>
    internal const int MostRecordsPerSlot = 4;

    /// <summary>Writes stop when a partition has this many logs waiting to be converted. Assumed.</summary>
    internal const int MostFrozenLogs = 3;

    // The paper's log store has 2^15 buckets of four slots, for a partition of 25M keys.
    private const double SlotsPerKey = 4 * 32_768 / 25e6;

    // Assumed: a table needs a few buckets for its keys to move between.
    private const int FewestSlots = 16;

    public SiltSettings()
    {
        Wal = false;
        DirectIo = true;
        CacheShare = 0;
    }

    [Setting(
        "Independent sets of stores, each for a range of hashes. A merge rewrites one. The paper's evaluation has 4.",
        Min = 1,
        Max = 256
    )]
    public int Partitions { get; init; } = 4;

    [Setting(
        "Slots in a log store's cuckoo table. By default the paper's proportion: "
            + "131,072 for each 25M keys of a partition.",
        Min = FewestSlots,
        Max = 1e12
    )]
    public long? LogSlots { get; init; }

    [Setting(
        "Hash stores that start a merge into the sorted store, as in the paper. Writes stop at twice as many.",
        Min = 1,
        Max = 1024
    )]
    public int HashStoresPerMerge { get; init; } = 31;

    [Setting(
        "Bits of a key's hash that a slot keeps in memory, beside a valid bit. The paper has 15.",
        Min = 4,
        Max = 30
    )]
    public int TagBits { get; init; } = 15;

    [Setting(
        "Bytes of memory for each key of a sorted store. The paper's entropy-coded trie takes 0.4.",
        Unit.Number,
        Max = 64
    )]
    public double TrieBytesPerKey { get; init; } = 0.4;

    [Setting("CPU time to decode the trie for one get. Assumed.", Max = 1)]
    public Duration TrieLookup { get; init; } = Duration.FromMilliseconds(0.005);

    [Setting(
        "Bytes for each record, beyond its key and value. Assumed: a length and a delete flag.",
        Unit.Bytes,
        Max = 1024
    )]
    public int RecordOverhead { get; init; } = 4;

    [Setting(
        "Partitions that can be merged at once. Each merge needs room for a second copy of its partition. Assumed.",
        Min = 1,
        Max = 64
    )]
    public int MergeThreads { get; init; } = 1;

    internal double TagSize => (TagBits + 1) / 8.0;

    public override EnginePlanner Planner(DataSettings data) => new SiltPlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new SiltFormulas(context, this).All());

    /// <summary>At full size, for a partition that may have outgrown its share of the rows.</summary>
    internal long SlotsFor(DataSettings data, double keys = 0) =>
        LogSlots ?? Math.Max(FewestSlots, (long)(SlotsPerKey * Math.Max(keys, (double)data.Rows / Partitions)));

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var engine = new SiltEngine(store, this);
        return spec => new SiltIndex(engine, spec);
    }

    private protected override IEnumerable<UnusedSettings> Unused() =>
        [.. base.Unused(), new("SILT has no cache of rows", nameof(CachePolicy))];
}
