namespace IndexSim.Models;

public enum MergeMethod
{
    /// <summary>Compare every run's key at each step, as LevelDB does.</summary>
    Linear,

    /// <summary>A binary heap that remembers which child of its root is the smaller, as RocksDB's does.</summary>
    Heap,

    /// <summary>A heap that remembers that for every pair of siblings.</summary>
    SiblingHeap,
}
