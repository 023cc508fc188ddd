namespace IndexSim.Models;

/// <summary>Short names for the built-in file pickers.</summary>
public enum FilePriority
{
    /// <summary>The fewest overlapping bytes below, per byte of its own.</summary>
    LeastOverlap,

    /// <summary>The next in key order, as in LevelDB.</summary>
    RoundRobin,
    Largest,

    /// <summary>The one whose oldest entry is oldest.</summary>
    Oldest,

    /// <summary>The one whose newest entry is oldest.</summary>
    Coldest,
}
