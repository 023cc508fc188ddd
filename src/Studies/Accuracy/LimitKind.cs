using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Accuracy;

/// <summary>What decides a run's speed. A model's error is not the same for each.</summary>
internal enum LimitKind
{
    /// <summary>Operations spend most of their time waiting for a device.</summary>
    Device,

    /// <summary>Writes are held back while background work catches up.</summary>
    Stalls,

    /// <summary>Operations spend most of their time on the cores, or waiting for them or for a lock.</summary>
    Cpu,
}

internal static class LimitKinds
{
    // Both are assumed: from these shares on, a cause has more effect than the usual error of the others.
    private const double NotableStalls = 0.05;
    private const double NotableCpu = 0.3;

    /// <summary>
    /// What decides one figure. A median is that of operations which never reach the device, if over half are such.
    /// </summary>
    public static LimitKind? Of(PhaseResult phase, Metric metric)
    {
        // Assumed: several times what a statement takes, and less than the devices that hunts emulate.
        const double LongestHit = 200e-6;
        bool isHit = phase[Metric.LatencyP50] < Math.Min(LongestHit, 5 * phase[Metric.CpuPerOp] ?? 0);
        return metric == Metric.LatencyP50 && isHit ? LimitKind.Cpu : Of(phase);
    }

    /// <summary>What decides the throughput. It is null in count mode.</summary>
    public static LimitKind? Of(PhaseResult phase)
    {
        if (phase.Bottleneck is not { } bottleneck)
        {
            return null;
        }

        bool isQueuedForCpu = bottleneck == "cpu" || bottleneck.EndsWith("Lock", StringComparison.Ordinal);
        if (!isQueuedForCpu && phase[Metric.StallShare] > NotableStalls)
        {
            return LimitKind.Stalls;
        }

        bool isMostlyCpu = phase[Metric.CpuPerOp] > NotableCpu * phase[Metric.LatencyMean];
        return isQueuedForCpu || isMostlyCpu ? LimitKind.Cpu : LimitKind.Device;
    }
}
