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
        Duration now = context.Clock.Now;
        if (request.Kind == IoKind.Flush)
        {
            // A write is durable once it is acknowledged, so a flush has nothing to do.
            context.Clock.Schedule(now, request.Waiter);
            return;
        }

        Duration start = Duration.Max(_iops.StartFor(now), _bandwidth.StartFor(now));
        long countedRequests = Size.Units(request.Length, settings.LargestIo);
        _iops.Serve(now, Duration.FromSeconds(countedRequests / settings.ProvisionedIops));
        _bandwidth.Serve(now, Duration.FromSeconds(request.Length / settings.ProvisionedThroughput));
        Duration latency = settings.ReadLatency ?? settings.Latency;
        context.Clock.Schedule(start + latency, request.Waiter);
    }
}
