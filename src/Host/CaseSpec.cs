using IndexSim.Core;

namespace IndexSim.Host;

public enum RunMode
{
    /// <summary>The discrete-event simulation.</summary>
    Timed,

    /// <summary>No clock: steps are only counted, and jobs finish before the next operation.</summary>
    Count,
}

/// <summary>Everything that determines one case's results. Sizes and counts are those of the full system.</summary>
public sealed record CaseSpec(
    long Seed,
    RunMode Mode,
    Scale Scale,
    DataSettings Data,
    HostSettings Host,
    EngineSettings Engine,
    DeviceSettings Device,
    long Capacity,
    IReadOnlyList<PhaseSpec> Phases
)
{
    /// <summary>The usable size of the log's own device, if it has one.</summary>
    public long LogCapacity { get; init; }

    /// <summary>The usable size of the cold device, if there is one.</summary>
    public long ColdCapacity { get; init; }

    /// <summary>Whether to measure how often the pages at the cache's edge are touched, which slows the run.</summary>
    public bool WatchesColdPages { get; init; }

    /// <summary>
    /// The size of one member of the device's array. <see cref="Capacity"/> is the usable size of them all.
    /// </summary>
    public long MemberCapacity => Device.MemberCapacity(Capacity);

    /// <summary>
    /// What all the case's devices cost for a period, the log and cold ones included, or null if one has no price.
    /// </summary>
    public double? DeviceCost(Duration period)
    {
        double? dataCost = Device.ArrayCost(Capacity, period);
        double? logCost = Device.LogDevice is { } log ? log.ArrayCost(LogCapacity, period) : 0;
        double? coldCost = Device.ColdDevice is { } cold ? cold.ArrayCost(ColdCapacity, period) : 0;
        return dataCost + logCost + coldCost;
    }
}

/// <summary>
/// One phase. Without a warm-up count it is automatic; without operations or a duration, so is the length.
/// </summary>
public sealed record PhaseSpec(
    string Name,
    WorkloadSettings Workload,
    long? Warmup,
    long? Operations,
    Duration? Duration
)
{
    // More operations a second than a client is likely to reach. It is only used to plan a run of a stated duration.
    private const double FastClient = 30_000;

    // For planning, clients beyond this many are assumed to add no throughput.
    private const int MostFastClients = 32;

    /// <summary>The share of the device that other files bring into use before the phase starts.</summary>
    public double FillTo { get; init; }

    /// <summary>
    /// How many operations the measured part will take at full size, as far as can be said beforehand.
    /// </summary>
    public double ExpectedOperations(DataSettings data)
    {
        if (Operations is { } operations)
        {
            return operations;
        }

        if (Duration is { } duration)
        {
            double rate = Workload.Rate ?? FastestLikelyRate();
            return duration.Seconds * rate;
        }

        return data.Rows / Workload.Profile().Effort;
    }

    /// <summary>The draws of the workload, for the phase with this number.</summary>
    internal static RandomStream WorkloadStream(long seed, int number) => new(seed, $"workload {number}");

    private double FastestLikelyRate() =>
        Math.Min(Workload.Clients, MostFastClients) * FastClient / Workload.Profile().Effort;
}
