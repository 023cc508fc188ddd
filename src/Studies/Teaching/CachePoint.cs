namespace IndexSim.Studies.Teaching;

/// <summary>One cache size, simulated and priced.</summary>
/// <param name="Cache">Bytes of cache.</param>
/// <param name="Reads">Misses a second.</param>
/// <param name="RamCost">The price of the cache.</param>
/// <param name="IoCost">The price of the share of the device that the misses use.</param>
/// <param name="ColdestInterval">
/// Seconds between touches of a page at the cache's edge; null if none was evicted and touched again.
/// </param>
public sealed record CachePoint(long Cache, double Reads, double RamCost, double IoCost, double? ColdestInterval)
{
    public double Cost => RamCost + IoCost;
}
