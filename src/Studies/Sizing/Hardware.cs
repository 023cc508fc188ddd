using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>What is provisioned for each cloud volume: bytes, requests a second and bytes a second.</summary>
public sealed record Volume(long Capacity, double Iops, double Throughput);

/// <summary>What a sizing chose for one engine and device, in place of the scenario's own values.</summary>
/// <param name="Memory">All the RAM, or null if the scenario has none and gives it no price.</param>
/// <param name="Cache">The part of it that goes to the engine's cache.</param>
/// <param name="Drives">The drives or volumes.</param>
/// <param name="Volume">For a cloud volume, what to provision.</param>
public sealed record Hardware(long? Memory, long? Cache, int Drives, Volume? Volume = null)
{
    /// <summary>An array of this many drives. Mirrored drives are added in striped pairs.</summary>
    internal static ArraySettings Array(ArraySettings stated, int drives) =>
        stated with
        {
            Count = drives,
            Raid = stated.Raid == RaidLevel.Raid1 && drives > stated.Count ? RaidLevel.Raid10 : stated.Raid,
        };

    /// <summary>The case on this hardware, at its own scale. It is null if that is too large to simulate.</summary>
    internal Case? For(Case planned, Scenario point)
    {
        Named<DeviceSettings> stated = point.Devices.First(device => device.Name == planned.Device);
        DeviceSettings device = stated.Settings with { Array = Array(stated.Settings.Array, Drives) };
        if (Volume is not null && device is CloudVolumeSettings volume)
        {
            device = volume with
            {
                Capacity = Volume.Capacity,
                Iops = Volume.Iops,
                Throughput = Volume.Throughput,
                RandomReadIops = null,
                SequentialRead = null,
            };
        }

        Scenario changed = point with
        {
            Host = point.Host with { Memory = Memory, Cache = Cache },
            Devices = [stated with { Settings = device }],
        };
        return CasePlanner.Variant(planned, changed, planned.Spec.Scale.Factor);
    }
}
