using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Teaching;

/// <summary>
/// Tests the five-minute rule on a case: simulates a range of cache sizes, and prices each one's RAM and reads.
/// </summary>
public sealed class CacheSweep
{
    // From twice the rows down to a 64th of them, which spans the cache sizes that people buy.
    private const int Halvings = 7;

    // A read is a whole number of sectors.
    private const int SectorSize = 512;

    // The longest warm-up, in simulated calls. It takes a few seconds.
    private const double MostWarmingCalls = 4e6;

    private readonly CaseSpec _spec;
    private readonly RunOptions _options;
    private readonly long[] _halvings;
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
        _halvings = [.. Enumerable.Range(0, Halvings + 1).Select(i => largest >> i)];
        Simulate(_halvings);
        PhaseResult smallest = _results[largest >> Halvings];
        bool hasCache = _spec.Engine.CacheShareOfMemory() > 0;
        if (!hasCache || smallest[Metric.MissSize] is not { } missSize)
        {
            throw new InputException(
                origin,
                $"{one.Engine} has no cache misses to price. {Remedy(smallest, hasCache)}"
            );
        }

        PageSize = Size.RoundUp((long)missSize, SectorSize);
    }

    /// <summary>Operations a second.</summary>
    public double Rate { get; }

    /// <summary>The mean size of what the cache missed, in whole sectors.</summary>
    public long PageSize { get; }

    /// <summary>Every size, with two more on either side of the cheapest, from the smallest up.</summary>
    public IReadOnlyList<CachePoint> Price(BreakEven rule)
    {
        Simulate(SizesFor(rule));
        return PriceSoFar(rule);
    }

    /// <summary>The same without the sizes that have yet to be simulated, which takes no time.</summary>
    public IReadOnlyList<CachePoint> PriceSoFar(BreakEven rule) => Points(rule, SizesFor(rule));

    private static string Remedy(PhaseResult result, bool hasCache)
    {
        if (result.Metrics.Count == 0)
        {
            return result.Warnings[^1];
        }

        return hasCache
            ? "Use more rows, or a workload that reads."
            : "Use an engine with a cache of its own, such as btree-clustered.";
    }

    private long[] SizesFor(BreakEven rule)
    {
        long cheapest = Points(rule, _halvings).MinBy(point => point.Cost)!.Cache;
        return [.. _halvings, cheapest / 4 * 3, cheapest / 2 * 3];
    }

    private List<CachePoint> Points(BreakEven rule, long[] sizes)
    {
        List<CachePoint> points = [];
        foreach (
            (long cache, PhaseResult result) in _results
                .Where(result => sizes.Contains(result.Key))
                .OrderBy(result => result.Key)
        )
        {
            if (result[Metric.ReadsPerOp] is not { } readsPerOp)
            {
                continue;
            }

            double reads = readsPerOp * Rate;
            double ramCost = rule.RamPrice * cache / Size.GiB;
            double ioCost = rule.DevicePrice * reads / rule.Iops;
            points.Add(new CachePoint(cache, reads, ramCost, ioCost, result[Metric.OperationsPerColdTouch] / Rate));
        }

        return points;
    }

    private void Simulate(IEnumerable<long> sizes) =>
        CaseRunner.ForEach(sizes.Where(size => !_results.ContainsKey(size)), _options, Simulate);

    private void Simulate(long cache)
    {
        CaseSpec spec = _spec with { Host = _spec.Host with { Memory = null, Cache = cache } };
        _results[cache] = MemoryGate.Machine.Run(
            CaseSize.Memory(spec),
            () => RunUntilWarm(spec),
            _options.Cancellation
        );
    }

    // A warm-up that suits the scenario's cache leaves a larger one part empty, and its cold misses would be priced as
    // if they went on for ever. So the last phase is repeated, after ever longer warm-ups, until the cache has filled.
    private PhaseResult RunUntilWarm(CaseSpec spec)
    {
        var simulation = new Simulation(spec, null, _options.Cancellation);
        PhaseResult result = simulation.RunThrough(spec.Phases);
        PhaseSpec last = spec.Phases[^1];
        WorkloadProfile profile = last.Workload.Profile();
        bool canRepeat = profile.Inserts + profile.Deletes == 0 && last.Workload.NaturalLength(spec.Data) is null;
        double longest = MostWarmingCalls * spec.Scale.Factor / profile.Effort;
        double warmup = Math.Min(spec.Data.Rows / profile.Effort, longest);
        bool wasFull = false;
        while (canRepeat && !wasFull && result[Metric.ReadsPerOp] > 0 && warmup <= longest)
        {
            // A round in which the cache first evicts may have begun before it was full, so one more follows.
            wasFull = result[Metric.OperationsPerColdTouch] is not null;
            result = simulation.Run(last with { Warmup = (long)warmup });
            warmup *= 2;
        }

        return result;
    }
}
