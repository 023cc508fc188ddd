using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>One cache size, simulated and priced.</summary>
/// <param name="Cache">Bytes of cache.</param>
/// <param name="Reads">Misses a second.</param>
/// <param name="RamCost">The price of the cache.</param>
/// <param name="IoCost">The price of the share of the device that the misses use.</param>
/// <param name="ColdestInterval">
/// Seconds between touches of a page at the cache's edge; null if none was evicted and touched again.
/// </param>
internal sealed record CachePoint(long Cache, double Reads, double RamCost, double IoCost, double? ColdestInterval)
{
    public double Cost => RamCost + IoCost;
}

/// <summary>
/// Tests the five-minute rule on a case: simulates a range of cache sizes, and prices each one's RAM and reads.
/// </summary>
internal sealed class CacheSweep
{
    private const int Halvings = 7;

    private readonly CaseSpec _spec;
    private readonly RunOptions _options;
    private readonly ConcurrentDictionary<long, PhaseResult> _results = [];

    /// <summary>
    /// Simulates the case in count mode, with no OS cache, from a cache of twice its rows down to a 64th.
    /// </summary>
    /// <exception cref="InputException">The case has no arrival rate, or does not read through a cache.</exception>
    public CacheSweep(Study study, Case one, RunOptions options)
    {
        var origin = new Origin(study.Title);
        Rate = one.Spec.Phases[^1].Workload.Rate
            ?? study.Points[one.Point].Requirements.Rate
            ?? throw new InputException(
                origin,
                "How often a page is touched depends on the rate. Give one, as in --set workload.rate=2000."
            );
        _spec = one.Spec with
        {
            Mode = RunMode.Count,
            WatchesColdPages = true,
            Phases =
            [
                .. one.Spec.Phases.Select(phase => phase with { Workload = phase.Workload with { Rate = Rate } }),
            ],
        };
        _options = options;
        long largest = 2L << (int)Math.Round(Math.Log2(_spec.Data.Bytes));
        Simulate(Enumerable.Range(0, Halvings + 1).Select(i => largest >> i));
        PhaseResult smallest = _results[largest >> Halvings];
        PageSize =
            _spec.Engine.CacheShareOfMemory() > 0 && smallest.Metrics.TryGetValue("missSize", out double size)
                ? Size.RoundUp((long)size, 512)
                : throw new InputException(
                    origin,
                    $"{one.Engine} has no cache misses to price. "
                        + (
                            smallest.Metrics.Count == 0 ? smallest.Warnings[^1]
                            : _spec.Engine.CacheShareOfMemory() > 0 ? "Use more rows, or a workload that reads."
                            : "Use an engine with a cache of its own, such as btree-clustered."
                        )
                );
    }

    /// <summary>Operations a second.</summary>
    public double Rate { get; }

    /// <summary>The mean size of what the cache missed, in whole sectors.</summary>
    public long PageSize { get; }

    /// <summary>Every size, with two more on either side of the cheapest, from the smallest up.</summary>
    public IReadOnlyList<CachePoint> Price(BreakEven rule)
    {
        CachePoint[] Points() =>
            [
                .. from result in _results
                where result.Value.Metrics.ContainsKey("readsPerOp")
                orderby result.Key
                let reads = result.Value.Metrics["readsPerOp"] * Rate
                select new CachePoint(
                    result.Key,
                    reads,
                    rule.RamPrice * result.Key / Size.GiB,
                    rule.DevicePrice * reads / rule.Iops,
                    result.Value.Metrics.TryGetValue("operationsPerColdTouch", out double operations)
                        ? operations / Rate
                        : null
                ),
            ];

        long cheapest = Points().MinBy(point => point.Cost)!.Cache;
        Simulate([cheapest / 4 * 3, cheapest / 2 * 3]);
        return Points();
    }

    private void Simulate(IEnumerable<long> sizes) =>
        CaseRunner.ForEach(sizes, _options, size =>
            _results[size] = CaseRunner.Simulate(
                _spec with
                {
                    Host = _spec.Host with { Memory = null, Cache = size },
                },
                _options
            )[^1]
        );
}
