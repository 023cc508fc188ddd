using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Devices;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Workloads;

namespace IndexSim.Studies.Benches;

/// <summary>
/// How many reads of one size a case's device does in a second, with the queue depth of its datasheet.
/// </summary>
internal static class ReadBench
{
    // Keeps the test of a wide array short.
    private const int DeepestQueue = 4096;

    // Assumed to saturate a device that has no datasheet.
    private const int UsualDepth = 256;

    public static double Rate(CaseSpec spec, int size, Distribution order = Distribution.Uniform)
    {
        // Assumed to be enough of each drive for its reads to spread as they would over the whole.
        const long Miniature = 64 * Size.MiB;
        int depth = Math.Min(DeepestQueue, spec.Device.Array.Count * MemberDepth(spec.Device));

        // The data covers the device, so that a disk's seeks are as long as its datasheet's.
        long scale = Math.Max(1, spec.Capacity / Math.Max(Miniature * spec.Device.Array.Count, 1024L * size));
        long operations = 4000 + (20 * depth);
        var reads = new MixSettings
        {
            Mix = new Mix { Get = 1 },
            Distribution = order,
            Clients = depth,
        };
        CaseSpec test = spec with
        {
            Mode = RunMode.Timed,
            Scale = new Scale(scale),
            Data = new DataSettings { Rows = Math.Max(1, spec.Capacity / size), ValueSize = size },
            Engine = new RawSettings(),
            Phases = [new PhaseSpec("reads", reads, operations / 4 * scale, operations * scale, null)],
        };
        PhaseResult result = Simulation.Run(test)[0];
        return result[Metric.Throughput] ?? throw new InputException(new Origin("device"), result.Warnings[^1]);
    }

    private static int MemberDepth(DeviceSettings device)
    {
        return device switch
        {
            IRated rated => rated.Ratings().First(rating => rating.Measure == Measure.Iops).Depth,
            SimpleDeviceSettings simple => simple.Parallelism,
            _ => UsualDepth,
        };
    }
}
