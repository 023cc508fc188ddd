namespace IndexSim.Models;

/// <summary>Short names for the built-in compaction policies.</summary>
public enum CompactionStyle
{
    Leveled,
    Tiered,

    /// <summary>RocksDB's form of tiering.</summary>
    Universal,

    /// <summary>Cassandra's form of tiering.</summary>
    SizeTiered,

    /// <summary>A stated number of runs in each level.</summary>
    Hybrid,
}
