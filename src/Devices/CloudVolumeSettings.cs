using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Devices;

/// <summary>
/// A cloud block volume, described by what is provisioned. The default limits are the baseline of AWS's gp3.
/// </summary>
[Component("cloud-volume", "Network volume with provisioned IOPS and bandwidth")]
public sealed record CloudVolumeSettings : DeviceSettings, IRated, IConditionalSettings
{
    private const double SecondsPerMonth = 365 * 86_400 / 12.0;

    [Setting("Provisioned requests a second, reads and writes together.", Min = 1, Max = 1e8, Kind = FigureKind.Rate)]
    public double Iops { get; init; } = 3000;

    [Setting("Provisioned bandwidth, reads and writes together.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double Throughput { get; init; } = 125 * Size.MiB;

    [Setting("The time that a request takes within both limits. The default is assumed.", Min = 1e-6, Max = 10)]
    public Duration Latency { get; init; } = Duration.FromMicroseconds(750);

    [Setting(
        "A larger request counts as several against iops. The default is assumed.",
        Unit.Bytes,
        Min = Size.Page,
        Max = Size.GiB
    )]
    public long LargestIo { get; init; } = 256 * Size.KiB;

    [Setting("Whether a request that follows on from one that is still queued counts with it, up to largestIo.")]
    public bool MergesRequests { get; init; }

    [Setting(
        "Whether the operating system reports it as a disk, as it does for virtio and not for NVMe. "
            + "MariaDB then writes a page's dirty neighbours with it."
    )]
    public bool Rotational { get; init; } = true;

    [Inline]
    public BurstSettings Burst { get; init; } = new();

    [Setting("A datasheet's name for iops, which it overrides.", Min = 1, Max = 1e8, Kind = FigureKind.Rate)]
    public double? RandomReadIops { get; init; }

    [Setting("A datasheet's name for throughput, which it overrides.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double? SequentialRead { get; init; }

    [Setting("A datasheet's name for latency, which it overrides.", Min = 1e-6, Max = 10)]
    public Duration? ReadLatency { get; init; }

    [Setting("The monthly price of capacity, per billed GB of 2^30 bytes.", Unit.Number, Kind = FigureKind.Money)]
    public double? PricePerGBMonth { get; init; }

    [Setting("The monthly price of each IOPS above includedIops.", Unit.Number, Kind = FigureKind.Money)]
    public double? PricePerIopsMonth { get; init; }

    [Setting("The monthly price of each MiB/s above includedThroughput.", Unit.Number, Kind = FigureKind.Money)]
    public double? PricePerMiBpsMonth { get; init; }

    [Setting("IOPS that come with the capacity.", Kind = FigureKind.Rate)]
    public double IncludedIops { get; init; }

    [Setting("Bandwidth that comes with the capacity.", Unit.BytesPerSecond)]
    public double IncludedThroughput { get; init; }

    [Setting("The most IOPS that the provider sells for one volume. More are cut to this.", Min = 1)]
    public double? MaxIops { get; init; }

    [Setting("The most IOPS that it sells for each GiB of capacity, beyond those included.", Unit.Number, Min = 0.001)]
    public double? MaxIopsPerGiB { get; init; }

    [Setting("The most bandwidth that it sells for one volume.", Unit.BytesPerSecond, Min = Size.MB)]
    public double? MaxThroughput { get; init; }

    [Setting("The largest volume that it sells.", Unit.Bytes, Min = Size.MiB)]
    public long? MaxCapacity { get; init; }

    internal double ProvisionedIops =>
        Math.Min(AskedIops, Math.Min(MaxIops ?? AskedIops, IopsForCapacity ?? AskedIops));

    internal double ProvisionedThroughput => Math.Min(AskedThroughput, MaxThroughput ?? AskedThroughput);

    private double AskedIops => RandomReadIops ?? Iops;

    private double AskedThroughput => SequentialRead ?? Throughput;

    private double? IopsForCapacity =>
        MaxIopsPerGiB * Capacity / Size.GiB is { } iops ? Math.Max(Math.Max(iops, IncludedIops), 1) : null;

    /// <summary>The rent for the period, unless a <see cref="DeviceSettings.Price"/> is given in its place.</summary>
    public override double? Cost(long capacity, Duration period)
    {
        if (Price is not null)
        {
            return Price;
        }

        if (PricePerGBMonth is null && PricePerIopsMonth is null && PricePerMiBpsMonth is null)
        {
            return null;
        }

        double extraIops = Math.Max(0, ProvisionedIops - IncludedIops);
        double extraThroughput = Math.Max(0, ProvisionedThroughput - IncludedThroughput);
        double forCapacity = (PricePerGBMonth ?? 0) * capacity / Size.GiB;
        double forIops = (PricePerIopsMonth ?? 0) * extraIops;
        double forThroughput = (PricePerMiBpsMonth ?? 0) * extraThroughput / Size.MiB;
        double monthly = forCapacity + forIops + forThroughput;
        return monthly * period.Seconds / SecondsPerMonth;
    }

    public override IEnumerable<string> Notes() => [.. Ceilings(), .. Burst.Notes()];

    public override double? MostReadsPerSecond() => Math.Max(ProvisionedIops, Burst.BurstIops ?? 0);

    public IEnumerable<Rating> Ratings() =>
        [
            new(IoKind.Read, Measure.Latency, 1, (ReadLatency ?? Latency).Seconds),
            new(IoKind.Read, Measure.Iops, 256, Math.Min(ProvisionedIops, ProvisionedThroughput / Size.Page)),
            new(IoKind.Read, Measure.Bandwidth, 64, ProvisionedThroughput),
        ];

    public override bool IsRotational() => Rotational;

    public override Device Build(DeviceContext context) => new CloudVolume(this, context);

    private IEnumerable<string> Ceilings()
    {
        const string Cut = "It is simulated and priced at that ceiling.";
        if (AskedIops > MaxIops)
        {
            yield return $"A volume of this kind has at most {MaxIops:N0} IOPS, not {AskedIops:N0}. {Cut}";
        }

        if (AskedIops > IopsForCapacity)
        {
            double needed = Math.Ceiling(AskedIops / MaxIopsPerGiB!.Value);
            yield return $"A volume of this kind has at most {MaxIopsPerGiB:N0} IOPS for each GiB, so "
                + $"{AskedIops:N0} IOPS need {needed:N0} GiB. {Cut}";
        }

        if (AskedThroughput > MaxThroughput)
        {
            yield return $"A volume of this kind has a throughput of at most {MaxThroughput / Size.MiB:N0} MiB/s, "
                + $"not {AskedThroughput / Size.MiB:N0}. {Cut}";
        }

        if (Capacity > MaxCapacity)
        {
            yield return $"A volume of this kind has a capacity of at most {MaxCapacity / Size.GiB:N0} GiB. "
                + "It is simulated and priced anyway, so its figures are not those of any real volume.";
        }
    }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (RandomReadIops is not null)
        {
            yield return new("randomReadIops overrides it", nameof(Iops));
        }

        if (SequentialRead is not null)
        {
            yield return new("sequentialRead overrides it", nameof(Throughput));
        }

        if (ReadLatency is not null)
        {
            yield return new("readLatency overrides it", nameof(Latency));
        }

        if (Price is not null)
        {
            yield return new(
                "price is the whole cost",
                nameof(PricePerGBMonth),
                nameof(PricePerIopsMonth),
                nameof(PricePerMiBpsMonth),
                nameof(IncludedIops),
                nameof(IncludedThroughput)
            );
        }
    }

    IEnumerable<string> IConditionalSettings.Timed() =>
        [
            nameof(Iops),
            nameof(Throughput),
            nameof(Latency),
            nameof(LargestIo),
            nameof(MergesRequests),
            nameof(RandomReadIops),
            nameof(SequentialRead),
            nameof(ReadLatency),
        ];
}
