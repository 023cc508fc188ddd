namespace IndexSim.Core;

/// <summary>Short names for the built-in cache policies.</summary>
public enum CachePolicy
{
    Lru,

    /// <summary>
    /// New items enter the old part of the list and reach the young part when touched again, as in InnoDB.
    /// </summary>
    Midpoint,

    /// <summary>A hand sweeps use counts down and evicts at zero, as in PostgreSQL.</summary>
    Clock,
}
