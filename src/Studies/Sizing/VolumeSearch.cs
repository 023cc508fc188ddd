using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Devices;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Finds the cheapest RAM and cloud volumes that pass. It measures what the load asks of a volume that never holds it
/// back, and then searches for the least margin over that.
/// </summary>
internal sealed class VolumeSearch(Workshop shop, CloudVolumeSettings kind)
{
    // Assumed to hold no load back, for a provider that states no limits.
    private const double AmpleIops = 1e6;
    private const double AmpleThroughput = 1e10;

    // What is provisioned for each unit of the mean load. Queues, bursts and the model's own error all need some.
    private static readonly double[] Margins = [1.25, 1.5, 2, 3, 4, 6, 8, 16];

    // The margin that is taken for comparing sizes of RAM, and that is tried first.
    private const int UsualMargin = 2;

    private double MostIops => kind.MaxIops ?? AmpleIops;

    private double MostThroughput => kind.MaxThroughput ?? AmpleThroughput;

    /// <summary>Whether the volume is rented by what is provisioned.</summary>
    public static bool Suits(DeviceSettings device) =>
        device is CloudVolumeSettings { Price: null } && device.Cost(Size.GiB, Duration.Year) is not null;

    public Hardware Run()
    {
        Need? best = null;
        double Price(Need need) => shop.Price(Provision(need, UsualMargin));
        foreach (long? memory in shop.Memories)
        {
            // More RAM can save only the rent for speed.
            if (best is not null && Price(best with { Memory = memory, Iops = 0, Throughput = 0 }) >= Price(best))
            {
                break;
            }

            if (Measure(memory) is { } need && (best is null || Price(need) < Price(best)))
            {
                best = need;
            }
        }

        if (best is null)
        {
            return Ample(shop.Memories[^1]);
        }

        int margin = Bisection.First(
            -1,
            Margins.Length - 1,
            step => shop.Passes(Provision(best, step)),
            (low, high) => low < UsualMargin && high > UsualMargin ? UsualMargin : (low + high) / 2
        );
        return Provision(best, margin);
    }

    private static double RoundUp(double value, double unit) => Math.Ceiling(value / unit) * unit;

    private Hardware Ample(long? memory)
    {
        int count = shop.Counts[^1];
        int members = Hardware.Array(kind.Array, count).DataMembers;
        double room = 2 * (shop.Spec.Engine.SpaceNeeded(shop.Spec.Data) + shop.Spec.Data.OtherData.Bytes);
        double bytes = room / (1 - shop.Spec.Data.OtherData.Share) / shop.Point.Requirements.MaxFull / members;
        return shop.With(memory, count, new Volume(Capacity(bytes, MostIops), MostIops, MostThroughput));
    }

    // Null if no volume would do with this much RAM.
    private Need? Measure(long? memory)
    {
        Hardware ample = Ample(memory);
        if (
            shop.Try(ample) is not { Phase: { Status: Status.Ok } phase, Assessment: var sizing }
            || shop.LacksMemory(ample)
        )
        {
            return null;
        }

        // Only more RAM can hide a volume's own latency.
        if (sizing.Findings.Any(finding => finding.Name == RequirementNames.Latency && finding.Verdict != Verdict.Pass))
        {
            return null;
        }

        SizeOrShare other = shop.Spec.Data.OtherData;
        double peak = phase[Metric.DiskSizePeak]!.Value + other.Bytes;

        // The fullness has to pass by its likely error, at a finer scale too.
        const double Slack = 1.03;
        double doubt = Slack * (1 + (Metric.SpaceAmp.In(phase.LikelyErrors) ?? 0));
        double share = Math.Max((shop.Point.Requirements.MaxFull / doubt) - other.Share, 0.01);
        double Load(string part, double provisioned) =>
            ample.Drives * provisioned * (phase[Metric.Utilisation[part]] ?? 0);
        return new Need(memory, peak / share, Load("iops", MostIops), Load("bandwidth", MostThroughput));
    }

    // The fewest volumes that the provider's limits allow, or else as many as there may be.
    private Hardware Provision(Need need, int step)
    {
        double Bytes(int count) => need.Bytes / Hardware.Array(kind.Array, count).DataMembers;
        double Iops(int count) => Margins[step] * need.Iops / count;
        double Throughput(int count) => Margins[step] * need.Throughput / count;
        bool Fits(int count) =>
            !(Bytes(count) > kind.MaxCapacity) && Iops(count) <= MostIops && Throughput(count) <= MostThroughput;
        int drives = shop.Counts.FirstOrDefault(Fits, shop.Counts[^1]);

        double iops = Math.Min(MostIops, Math.Max(Math.Max(kind.IncludedIops, 100), RoundUp(Iops(drives), 100)));
        double throughput = kind.PricePerMiBpsMonth is null or 0
            ? Math.Max(kind.Throughput, RoundUp(Throughput(drives), Size.MiB))
            : Math.Max(Math.Max(kind.IncludedThroughput, Size.MiB), RoundUp(Throughput(drives), Size.MiB));
        return shop.With(
            need.Memory,
            drives,
            new Volume(Capacity(Bytes(drives), iops), iops, Math.Min(throughput, MostThroughput))
        );
    }

    // A provider sells only so many IOPS for each GiB, and a volume that is owned cannot shrink.
    private long Capacity(double bytes, double iops)
    {
        double forIops = iops > kind.IncludedIops ? iops / kind.MaxIopsPerGiB * Size.GiB ?? 0 : 0;

        double least = Math.Max(Math.Max(bytes, forIops), shop.IsOwnedDevice ? kind.Capacity ?? 0 : 0);
        return (long)Math.Min(RoundUp(least, Size.GiB), kind.MaxCapacity ?? double.MaxValue);
    }

    /// <summary>What a load asks of all its volumes together, with this much RAM.</summary>
    private sealed record Need(long? Memory, double Bytes, double Iops, double Throughput);
}
