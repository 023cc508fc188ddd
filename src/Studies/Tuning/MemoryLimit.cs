using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Tuning;

/// <summary>The most memory that a tuned engine may take. It may always keep what it has today.</summary>
internal sealed class MemoryLimit(CaseSpec today, PhaseResult measured)
{
    // Assumed: the rest is for connections, the operating system and what the allocator wastes.
    public const double MostOfHost = 0.85;

    /// <summary>With no host.memory, the host is taken to have what the engine's usual split implies.</summary>
    public double Bytes { get; } =
        Math.Max(
            Needed(today, measured),
            MostOfHost * (today.Host.Memory ?? (Cache(today) / Math.Max(today.Engine.CacheShareOfMemory(), 0.1)))
        );

    /// <summary>The cache, every memtable at its full size, and the indexes and filters that a run saw.</summary>
    public static double Needed(CaseSpec spec, PhaseResult? phase)
    {
        double Held(MemoryUse use) => phase?[Metric.MemoryByUse[Names.Camel(use.ToString())]] ?? 0;
        return Cache(spec) + Memtables(spec) + Held(MemoryUse.Indexes) + Held(MemoryUse.Filters);
    }

    /// <param name="spec">A tuned case.</param>
    /// <param name="phase">Its result, if it has been run.</param>
    public bool Allows(CaseSpec spec, PhaseResult? phase = null)
    {
        // Indexes and filters differ a little from run to run.
        const double Noise = 1.02;
        return Needed(spec, phase) <= Noise * Bytes;
    }

    private static double Cache(CaseSpec spec) => spec.Host.CacheFor(spec.Engine, spec.Data);

    private static double Memtables(CaseSpec spec)
    {
        static double OfTree(LsmEngineSettings tree) => (double)tree.Lsm.MemtableSize * tree.Lsm.Memtables;
        if (spec.Engine is not LsmEngineSettings engine)
        {
            return 0;
        }

        int unnamed = engine.SharedFamilies ? 1 : Math.Max(0, CaseSize.Indexes(spec) - engine.Families.Count);
        return (unnamed * OfTree(engine)) + engine.Families.Values.Sum(OfTree);
    }
}
