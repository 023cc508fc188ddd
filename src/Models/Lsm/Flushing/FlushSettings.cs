using IndexSim.Core;

namespace IndexSim.Models.Lsm.Flushing;

/// <summary>When an LSM's memtables are flushed, other than at their size, and what a flush writes.</summary>
public sealed record FlushSettings
{
    [Setting("Whether a flush also writes the versions that were overwritten in the memtable, as in LevelDB.")]
    public bool FlushesOldVersions { get; init; }

    [Setting("Whether a transaction goes into one memtable whole, so that a full one is sealed only at a commit.")]
    public bool WholeBatches { get; init; }

    [Setting(
        "Once the log is larger than this, each tree with data in its oldest file is flushed. "
            + "It applies only to several trees. By default logLimitInMemtables decides.",
        Unit.Bytes,
        Min = 1
    )]
    public long? MaxLogSize { get; init; }

    [Setting(
        "That limit, as a multiple of all the trees' memtables together; 0 for no limit.",
        Unit.Number,
        Max = 1000
    )]
    public double LogLimitInMemtables { get; init; }
}
