using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Settings;
using IndexSim.Devices.Flash;
using IndexSim.Devices.Flash.Gc;

namespace IndexSim.Devices;

public enum FlashGc
{
    /// <summary>Collect the block with the fewest live pages.</summary>
    Greedy,

    /// <summary>Collect the oldest block.</summary>
    Fifo,
}

public enum FlashMedia
{
    Nand,

    /// <summary>Rewritten where it lies, with no erases and no GC, like 3D XPoint.</summary>
    InPlace,
}

/// <summary>
/// A flash drive, described by its datasheet. Dies, spare area and NAND timings are derived from that. A figure that is
/// left out is that of a typical drive, adjusted to agree with the others.
/// </summary>
public abstract record FlashSettings : DeviceSettings, IRated, IConditionalSettings
{
    private const long AssumedEraseCycles = 7000;

    // Assumed: the queue depth at which a datasheet's bandwidth is measured.
    private const int BandwidthDepth = 32;

    [Setting("A random 4 KiB read at queue depth 1.", Min = 1e-6, Max = 0.1)]
    public Duration? ReadLatency { get; init; }

    [Setting("A random 4 KiB write at queue depth 1.", Min = 1e-6, Max = 0.1)]
    public Duration? WriteLatency { get; init; }

    [Setting("Random 4 KiB reads a second, with a deep queue.", Min = 10, Max = 1e8, Kind = FigureKind.Rate)]
    public double? RandomReadIops { get; init; }

    [Setting(
        "Random 4 KiB writes a second on a full drive in steady state.",
        Min = 10,
        Max = 1e8,
        Kind = FigureKind.Rate
    )]
    public double? RandomWriteIops { get; init; }

    [Setting("Large reads.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double? SequentialRead { get; init; }

    [Setting("Large writes.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double? SequentialWrite { get; init; }

    [Setting(
        "Whether the write figures are bursts on an empty drive, as on consumer datasheets. "
            + "They then say nothing of the spare area."
    )]
    public bool BurstWrites { get; init; }

    [Setting(
        "Bytes that can be written at sequentialWrite before the drive falls to sustainedWrite. "
            + "It refills while the dies are idle.",
        Unit.Bytes,
        Kind = FigureKind.Cache
    )]
    public long SlcCache { get; init; }

    [Setting(
        "Large writes once the SLC cache is full. By default, sequentialWrite.",
        Unit.BytesPerSecond,
        Min = Size.MB,
        Max = 1e12
    )]
    public double? SustainedWrite { get; init; }

    [Setting(
        "Rated endurance, in decimal terabytes that the host may write. By default it follows from dwpd.",
        Unit.Number,
        Min = 0.001,
        Kind = FigureKind.Terabytes
    )]
    public double? EnduranceTbw { get; init; }

    [Setting(
        "Rated endurance, in drive writes a day throughout the warranty.",
        Unit.Number,
        Min = 0.001,
        Kind = FigureKind.DriveWritesPerDay
    )]
    public double Dwpd { get; init; } = 1;

    [Setting("How often the NAND can be erased, for its own wear. Assumed; TLC takes 3,000 to 10,000.", Min = 1)]
    public long EraseCycles { get; init; } = AssumedEraseCycles;

    [Setting("Whether the write buffer survives a power cut, so that a flush need not reach the NAND.")]
    public bool PowerLossProtection { get; init; } = true;

    [Setting(
        "A flush, which datasheets never give. "
            + "By default 10 us with power-loss protection (drives take 2 to 60) and 3 ms without (0.5 to 9).",
        Max = 1
    )]
    public Duration? FlushLatency { get; init; }

    [Setting("Whether a read can suspend a program or an erase. Old drives make it wait.")]
    public bool Suspend { get; init; } = true;

    [Setting(
        "The unit in which addresses are mapped. A smaller write rewrites all of it.",
        Unit.Bytes,
        Min = Size.Page,
        Max = 64 * Size.Page
    )]
    public int IndirectionUnit { get; init; } = Size.Page;

    [Setting(
        "Whether the drive is told of freed space. "
            + "If not, what the engine has deleted stays live until it is overwritten."
    )]
    public bool Trim { get; init; } = true;

    [Setting("What holds the data.")]
    public FlashMedia Media { get; init; }

    [Setting(
        "All the flash, spare area included. By default it follows from the two write figures.",
        Unit.Bytes,
        Min = Size.MiB,
        Max = 1e17
    )]
    public long? RawCapacity { get; init; }

    [Setting(
        "The unit that GC collects: a block from every die. By default 512 MiB (assumed), or less on a small drive.",
        Unit.Bytes,
        Min = 4 * Size.Page,
        Max = 64 * Size.GiB
    )]
    public long? EraseBlockSize { get; init; }

    [Setting("Erase blocks that GC keeps free. Assumed.", Min = 1, Max = 1_000_000)]
    public int ReservedBlocks { get; init; } = 2;

    [Setting("Which erase block GC collects next.")]
    [Policy(nameof(CustomGc))]
    public FlashGc Gc { get; init; } = FlashGc.Greedy;

    /// <summary>A policy that takes the place of <see cref="Gc"/>.</summary>
    public FlashGcSettings? CustomGc { get; init; }

    [Setting(
        "Whether GC's copies fill blocks of their own, apart from the host's writes, "
            + "so that cold data settles together."
    )]
    public bool SeparateGcFrontier { get; init; }

    /// <summary>The depth at which a datasheet's IOPS are usually measured.</summary>
    internal abstract int QueueDepth { get; }

    /// <summary>
    /// Whether reads and writes have a direction of the link each, and queues deeper than any host here fills.
    /// </summary>
    internal abstract bool IsDuplex { get; }

    internal abstract Datasheet Typical { get; }

    internal FlashGcSettings GcPolicy => CustomGc ?? FlashGcSettings.Of(Gc);

    internal int DeepestQueue => IsDuplex ? 4096 : QueueDepth;

    // SATA III signals at 6 Gbit/s, with ten bits to a byte.
    internal double LinkLimit => IsDuplex ? double.PositiveInfinity : 600 * Size.MB;

    /// <summary>The usual depth, or a deeper one if the rated reads could not be reached at that.</summary>
    internal int TestDepth
    {
        get
        {
            Datasheet sheet = Datasheet.Of(this);
            double inFlight = sheet.ReadIops * sheet.ReadLatency.Seconds;
            return inFlight < 0.9 * QueueDepth ? QueueDepth : (int)Math.Min(DeepestQueue, 2 * inFlight);
        }
    }

    public override long? StatedCapacity() =>
        Capacity ?? (RawCapacity is { } raw ? FlashGeometry.CapacityOf(this, raw) : null);

    public override long MaxScale(long capacity) => capacity / FlashGeometry.SmallestMiniature(this);

    public override double? Endurance(long capacity) => EnduranceTbw * 1e12 ?? Dwpd * capacity * 365 * WarrantyYears;

    private double WarrantyYears => Facts.Warranty / Duration.Year ?? 5;

    public override double? NandEndurance(long capacity)
    {
        if (Media != FlashMedia.Nand)
        {
            return null;
        }

        // A rating above what the assumed cycles allow shows that the drive has better flash than was assumed.
        double byCycles = (double)FlashGeometry.Of(this, capacity).RawCapacity * EraseCycles;
        return EraseCycles == AssumedEraseCycles ? Math.Max(byCycles, Endurance(capacity) ?? 0) : byCycles;
    }

    // A queue deeper than the datasheet's gets somewhat more out of the dies than its figure.
    public override double? MostReadsPerSecond() => 2 * Datasheet.Of(this).ReadIops;

    public IEnumerable<Rating> Ratings()
    {
        Datasheet sheet = Datasheet.Of(this);
        List<Rating> ratings =
        [
            new(IoKind.Read, Measure.Latency, 1, sheet.ReadLatency.Seconds),
            new(IoKind.Write, Measure.Latency, 1, sheet.WriteLatency.Seconds, IsBurst: true),
            new(IoKind.Read, Measure.Iops, TestDepth, sheet.ReadIops),
            new(IoKind.Write, Measure.Iops, TestDepth, sheet.WriteIops, BurstWrites),
            new(IoKind.Read, Measure.Bandwidth, BandwidthDepth, sheet.ReadRate),
            new(IoKind.Write, Measure.Bandwidth, BandwidthDepth, sheet.WriteRate, BurstWrites || SlcCache > 0),
        ];
        if (BurstWrites)
        {
            ratings.Add(new(IoKind.Write, Measure.Iops, TestDepth, null));
        }

        if (SlcCache > 0)
        {
            ratings.Add(new(IoKind.Write, Measure.Bandwidth, BandwidthDepth, SustainedWrite));
        }

        return ratings;
    }

    public override IEnumerable<string> Notes() => [.. base.Notes(), .. Datasheet.Of(this).Oddities(this)];

    public override IEnumerable<SettingProblem> Check()
    {
        Datasheet sheet = Datasheet.Of(this);
        List<SettingProblem> problems = [.. base.Check(), .. sheet.Contradictions(this)];
        if (SustainedWrite > sheet.WriteRate)
        {
            problems.Add(
                new(nameof(SustainedWrite), "The rate after the SLC cache is full cannot be above sequentialWrite.")
            );
        }

        if (!int.IsPow2(IndirectionUnit))
        {
            problems.Add(new(nameof(IndirectionUnit), "This has to be a power of two, such as 16KiB."));
        }

        if (CheckSpareArea() is { } problem)
        {
            problems.Add(problem);
        }

        return problems;
    }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (Media == FlashMedia.InPlace)
        {
            yield return new("this medium is rewritten in place, with no GC", nameof(Gc), nameof(SeparateGcFrontier));
            yield return new("this medium is not NAND", nameof(EraseCycles));
        }

        if (EnduranceTbw is not null)
        {
            yield return new("enduranceTbw gives the endurance", nameof(Dwpd));
        }
    }

    // The write figures are not among these, since the spare area follows from them. So does a missing one from
    // sequentialRead.
    IEnumerable<string> IConditionalSettings.Timed()
    {
        string[] timed =
        [
            nameof(ReadLatency),
            nameof(WriteLatency),
            nameof(RandomReadIops),
            nameof(FlushLatency),
            nameof(PowerLossProtection),
            nameof(Suspend),
        ];
        bool setsSpareArea = SequentialWrite is null && SequentialRead < Typical.WriteRate;
        return setsSpareArea ? timed : [.. timed, nameof(SequentialRead)];
    }

    public override IEnumerable<Formula> Explain(FormulaContext context, long capacity)
    {
        if (Media != FlashMedia.Nand)
        {
            return [];
        }

        double raw = FlashGeometry.Of(this, capacity).RawCapacity;
        double used = (context[Metric.Fullness] ?? 1) * capacity;
        double cost = Formula.CleaningCost(used / raw);
        double live = 1 - (1 / cost);
        return
        [
            new Formula(
                Formula.FlashAmp,
                "1 / (1 - v), where v = exp(-(1 - v) / u) is live in a collected block, "
                    + Formula.Text($"and u = {used:B} / {raw:B} of the flash is in use"),
                Formula.Text($"1 / (1 - {live})"),
                cost,
                context[Metric.FlashAmp],
                "The formula is for small uniform writes. Pages that are written together and die "
                    + "together, as a log's or an LSM's do, leave GC little to copy."
            ),
        ];
    }

    public override bool IsRotational() => false;

    public override Device Build(DeviceContext context) => new FlashDrive(this, FlashTiming.Calibrated(this), context);

    /// <summary>The first of two keys if the user gave it, and else the second, from which it was filled in.</summary>
    internal string Stated(string rate, string iops)
    {
        double? given = rate == nameof(SequentialRead) ? SequentialRead : SequentialWrite;
        return given is null ? iops : rate;
    }

    private SettingProblem? CheckSpareArea()
    {
        if (RawCapacity is not { } raw || StatedCapacity() is not { } capacity)
        {
            return null;
        }

        FlashGeometry geometry = FlashGeometry.Of(this, capacity);
        if (capacity >= Size.MiB && geometry.CanCollect)
        {
            return null;
        }

        return new SettingProblem(
            nameof(RawCapacity),
            $"{Size.Text(raw)} of flash leaves GC no room. "
                + $"It must exceed the capacity by the {ReservedBlocks} reserved erase blocks "
                + $"of {Size.Text(geometry.BlockSize)}, and one for each frontier."
        );
    }
}

/// <summary>A SATA flash drive. The typical one is the Intel DC S4500, by its datasheet.</summary>
[Component("sata-ssd", "Datacenter SATA flash drive")]
public sealed record SataSettings : FlashSettings
{
    internal override int QueueDepth => 32;

    internal override bool IsDuplex => false;

    internal override Datasheet Typical =>
        new(Duration.FromMicroseconds(110), Duration.FromMicroseconds(52), 72_000, 33_000, 500e6, 490e6);
}

/// <summary>An NVMe flash drive. The typical one is the Solidigm D7-P5520 of 1.92 TB, by its datasheet.</summary>
[Component("nvme-ssd", "Datacenter NVMe flash drive")]
public sealed record NvmeSettings : FlashSettings
{
    internal override int QueueDepth => 256;

    internal override bool IsDuplex => true;

    internal override Datasheet Typical =>
        new(Duration.FromMicroseconds(75), Duration.FromMicroseconds(15), 700_000, 114_000, 5300e6, 1900e6);
}
