using IndexSim.Core;

namespace IndexSim.Devices;

internal sealed class SimpleDevice(SimpleDeviceSettings settings, DeviceContext context)
    : Device(context.ScaledCapacity)
{
    private readonly ServerPool _servers = new("device", settings.Parallelism);

    public override IReadOnlyList<Resource> Resources => [_servers];

    public override void Submit(in IoRequest request)
    {
        Duration done = _servers.Serve(context.Clock.Now, settings.Latency);
        context.Clock.Schedule(done, request.Waiter);
    }
}
