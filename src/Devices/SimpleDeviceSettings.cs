using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Devices;

/// <summary>A device from queueing theory: every request takes the same time on one of a few servers.</summary>
[Component("simple", "A fixed latency and parallelism")]
public sealed record SimpleDeviceSettings : DeviceSettings, IConditionalSettings
{
    [Setting("The time that any request takes, whatever its size.", Min = 1e-8, Max = 100)]
    public Duration Latency { get; init; } = Duration.FromMicroseconds(100);

    [Setting("Requests served at once.", Min = 1, Max = 100_000)]
    public int Parallelism { get; init; } = 1;

    public override double? MostReadsPerSecond() => Parallelism / Latency.Seconds;

    public override Device Build(DeviceContext context) => new SimpleDevice(this, context);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() => [];

    IEnumerable<string> IConditionalSettings.Timed() => [nameof(Latency), nameof(Parallelism)];
}
