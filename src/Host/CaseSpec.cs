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

    /// <summary>Whether to measure how often the pages at the cache's edge are touched, which slows the run.</summary>
    public bool WatchesColdPages { get; init; }

    /// <summary>
    /// The size of one member of the device's array. <see cref="Capacity"/> is the usable size of them all.
    /// </summary>
    public long MemberCapacity => Device.MemberCapacity(Capacity);

    /// <summary>
    /// What all the case's devices cost for a period, the log's included, or null if one has no price.
    /// </summary>
    public double? DeviceCost(Duration period) =>
        Device.ArrayCost(Capacity, period) + (Device.LogDevice is { } log ? log.ArrayCost(LogCapacity, period) : 0);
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
    // More than any case is likely to reach, per client; only used to plan a run of a stated duration.
    private const double FastClient = 30_000;

    /// <summary>The share of the device that other files bring into use before the phase starts.</summary>
    public double FillTo { get; init; }

    /// <summary>
    /// How many operations the measured part will take at full size, as far as can be said beforehand.
    /// </summary>
    public double ExpectedOperations(DataSettings data) =>
        Operations
        ?? Duration?.Seconds
            * (Workload.Rate ?? Math.Min(Workload.Clients, 32) * FastClient / Workload.Profile().Effort)
        ?? data.Rows / Workload.Profile().Effort;
}
