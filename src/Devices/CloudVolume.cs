using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>A network volume: a latency behind limits on requests and on bytes, which reads and writes share.</summary>
internal sealed class CloudVolume(CloudVolumeSettings settings, DeviceContext context) : Device(context.ScaledCapacity)
{
    private readonly VolumeLimit _iops = new(
        "iops",
        settings.ProvisionedIops,
        settings.Burst.At(settings.Burst.BurstIops, context.Scale)
    );
    private readonly VolumeLimit _bandwidth = new(
        "bandwidth",
        settings.ProvisionedThroughput,
        settings.Burst.At(settings.Burst.BurstThroughput, context.Scale)
    );

    // The latest run of adjacent requests, for reads and for writes: its end, its bytes, and when it is served.
    private readonly (long End, long Bytes, Duration Start)[] _runs = new (long, long, Duration)[2];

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

        ref (long End, long Bytes, Duration Start) run = ref _runs[(int)request.Kind];
        bool merges = settings.MergesRequests && request.Address == run.End && run.Start >= now;
        long before = merges ? run.Bytes : 0;
        long requests =
            Size.Units(before + request.Length, settings.LargestIo) - Size.Units(before, settings.LargestIo);
        Duration start = Duration.Max(_iops.Admit(now, requests), _bandwidth.Admit(now, request.Length));
        start = Duration.Max(start, context.Link?.Admit(now, requests, request.Length) ?? now);
        run = (request.Address + request.Length, before + request.Length, start);
        context.Clock.Schedule(start + (settings.ReadLatency ?? settings.Latency), request.Waiter);
    }
}
