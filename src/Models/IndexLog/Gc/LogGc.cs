namespace IndexSim.Models;

/// <summary>Short names for the built-in policies of log GC.</summary>
public enum LogGc
{
    /// <summary>Collect the segment with the least live data.</summary>
    Greedy,

    /// <summary>Collect the oldest segment.</summary>
    Fifo,
}
