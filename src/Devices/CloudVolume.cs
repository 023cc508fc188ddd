using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// A network volume: a latency behind two token buckets that reads and writes share. Neither bucket saves up for a
/// burst.
/// </summary>
internal sealed class CloudVolume(CloudVolumeSettings settings, DeviceContext context) : Device(context.ScaledCapacity)
{
    private readonly ServerPool _iops = new("iops");
    private readonly ServerPool _bandwidth = new("bandwidth");

    public override IReadOnlyList<Resource> Resources => [_iops, _bandwidth];

    public override void Submit(in IoRequest request)
    {
        // A write is durable once it is acknowledged, so a flush has nothing to do.
        Duration now = context.Clock.Now;
        Duration end = now;
        if (request.Kind != IoKind.Flush)
        {
            end =
                Duration.Max(_iops.StartFor(now), _bandwidth.StartFor(now))
                + (settings.ReadLatency ?? settings.Latency);
            _iops.Serve(
                now,
                Duration.FromSeconds(Size.Units(request.Length, settings.LargestIo) / settings.ProvisionedIops)
            );
            _bandwidth.Serve(now, Duration.FromSeconds(request.Length / settings.ProvisionedThroughput));
        }

        context.Clock.Schedule(end, request.Waiter);
    }
}
