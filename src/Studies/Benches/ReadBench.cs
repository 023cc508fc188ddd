using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Workloads;

namespace IndexSim.Studies;

/// <summary>
/// How many reads of one size a case's device does in a second, with the queue depth of its datasheet.
/// </summary>
internal static class ReadBench
{
    public static double Rate(CaseSpec spec, int size, Distribution order = Distribution.Uniform)
    {
        const long Miniature = 64 * Size.MiB;
        int depth = Math.Min(
            4096,
            spec.Device.Array.Count
                * (
                    (spec.Device as IRated)?.Ratings().First(rating => rating.Measure == Measure.Iops).Depth
                    ?? (spec.Device as SimpleDeviceSettings)?.Parallelism
                    ?? 256
                )
        );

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
        return result.Metrics.TryGetValue("throughput", out double rate)
            ? rate
            : throw new InputException(new Origin("device"), result.Warnings[^1]);
    }
}
