using IndexSim.Core;

namespace IndexSim.Host.Measuring;

/// <summary>Running totals at one moment of the measurement, and the state of things then.</summary>
internal sealed record Snapshot(
    Duration Time,
    long Completed,
    Tally Total,
    double Misses,
    long Stored,
    long? Programmed,
    Duration Held,
    Duration Lag,
    long Space,
    long Debt,
    double P99
)
{
    /// <summary>Bytes sent to the data device. <see cref="Stored"/> adds an array's mirrors and parity.</summary>
    public long Sent { get; init; }

    public long SentToLog { get; init; }
}
