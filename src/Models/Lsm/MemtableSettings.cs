using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Models.Lsm;

/// <summary>How writers fill an LSM's memtable.</summary>
public sealed record MemtableSettings : IConditionalSettings
{
    [Setting("Whether writers fill the memtable freely, in groups that take turns, or one at a time.")]
    public MemtableWriters MemtableWriters { get; init; }

    [Setting(
        "Whether the memtable is an unsorted list, as for a bulk load. A put only appends, a flush sorts it, "
            + "and so does every read."
    )]
    public bool VectorMemtable { get; init; }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() => [];

    IEnumerable<string> IConditionalSettings.Timed() => [nameof(MemtableWriters)];
}

public enum MemtableWriters
{
    Free,

    /// <summary>
    /// RocksDB's write group. One writer logs the writes of all who are waiting, they insert side by side, and the
    /// next group starts when they have all finished.
    /// </summary>
    Grouped,

    /// <summary>The group's leader inserts every write itself, as in LevelDB.</summary>
    OneAtATime,
}
