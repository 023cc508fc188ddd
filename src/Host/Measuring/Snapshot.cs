using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host.Measuring;

/// <summary>Running totals at one moment of the measurement, and the state of things then.</summary>
internal sealed class Snapshot(Machine machine, PhaseState phase, TimedRunner? timed, long completed)
{
    public Duration Time { get; } = machine.Clock.Now;

    public long Completed { get; } = completed;

    public Tally Total { get; } = phase.Total();

    public double Misses { get; } = phase.Tallies.Sum(tally => tally[Counter.Misses]);

    /// <summary>Bytes that files wrote to the data device.</summary>
    public double Written { get; } = machine.Files.BytesWritten;

    /// <summary>The same bytes as the device counts them, which is with a miniature's padding.</summary>
    public long Sent { get; } = machine.Device.BytesStored;

    /// <summary>The bytes sent, with an array's mirrors and parity.</summary>
    public long Stored { get; } = machine.Device.BytesOnMembers;

    public long? Programmed { get; } = machine.Device.BytesProgrammed;

    /// <summary>Bytes that files wrote to the cold device, if there is one.</summary>
    public double? WrittenCold { get; } = machine.Files.Cold?.BytesWritten;

    public long LogSyncs { get; } = (machine.Files.Log ?? machine.Files).LogSyncs;

    public Duration Held { get; } = timed?.Admission.TimeHeld ?? Duration.Zero;

    public Duration Lag { get; } = timed?.Lag ?? Duration.Zero;

    public long Space { get; } = machine.Space.Bytes;

    public long Debt { get; } = machine.Store.Debt;

    /// <summary>In seconds, for the slice that ends here.</summary>
    public double P99 { get; init; }
}
