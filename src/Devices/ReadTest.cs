using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// A datasheet's random read test, for finding the internals at which a model reaches a rated figure.
/// </summary>
internal static class ReadTest
{
    /// <summary>Its random numbers are its own, so a device's internals do not depend on a scenario's seed.</summary>
    public static double Iops(Func<DeviceContext, Device> build, int depth, int requests)
    {
        var context = new DeviceContext(Size.TiB, Scale.Full, new Clock(), new RandomStream(0, "read test"));
        var reader = new Reader(context, build(context));
        for (int i = 0; i < depth; i++)
        {
            reader.Wake();
        }

        // The first requests all arrive at once, so a few queues' worth are left out.
        reader.Await(4 * depth);
        Duration start = context.Clock.Now;
        reader.Await(requests);
        return requests / (context.Clock.Now - start).Seconds;
    }

    private sealed class Reader(DeviceContext context, Device device) : Actor(context.Clock)
    {
        private long _sent;

        public override void Wake()
        {
            _sent++;
            long page = context.Random.NextBelow(device.Capacity / Size.Page);
            device.Submit(new IoRequest(IoKind.Read, page * Size.Page, Size.Page, this));
        }

        public void Await(int requests)
        {
            long end = _sent + requests;
            while (_sent < end)
            {
                Clock.Advance();
            }
        }
    }
}
