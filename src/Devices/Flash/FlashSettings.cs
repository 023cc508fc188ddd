using IndexSim.Core;

namespace IndexSim.Devices;

public enum FlashGc
{
    /// <summary>Collect the block with the fewest live pages.</summary>
    Greedy,

    /// <summary>Collect the oldest block.</summary>
    Fifo,
}

/// <summary>A flash drive, described by its datasheet. Dies, spare area and NAND timings are derived from that.</summary>
public abstract record FlashSettings : DeviceSettings
{
    [Setting("A random 4 KiB read at queue depth 1.", Min = 1e-6, Max = 0.1)]
    public Duration ReadLatency { get; init; }

    [Setting("A random 4 KiB write at queue depth 1.", Min = 1e-6, Max = 0.1)]
    public Duration WriteLatency { get; init; }

    [Setting("Random 4 KiB reads a second, with a deep queue.", Min = 10, Max = 1e8)]
    public double RandomReadIops { get; init; }

    [Setting("Random 4 KiB writes a second on a full drive in steady state.", Min = 10, Max = 1e8)]
    public double RandomWriteIops { get; init; }

    [Setting("Large reads.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double SequentialRead { get; init; }

    [Setting("Large writes.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double SequentialWrite { get; init; }

    [Setting("Rated endurance, in decimal terabytes that the host may write. By default it follows from dwpd.", Unit.Number, Min = 0.001)]
    public double? EnduranceTbw { get; init; }

    [Setting("Rated endurance, in drive writes a day for five years.", Unit.Number, Min = 0.001)]
    public double Dwpd { get; init; } = 1;

    [Setting("All the flash, spare area included. By default it follows from the two write figures.", Unit.Bytes, Min = Size.MiB, Max = 1e17)]
    public long? RawCapacity { get; init; }

    [Setting("The unit that GC collects: a block from every die. By default 512 MiB (assumed), or less on a small drive.", Unit.Bytes, Min = 4 * Size.Page, Max = 64 * Size.GiB)]
    public long? EraseBlockSize { get; init; }

    [Setting("Erase blocks that GC keeps free. Assumed.", Min = 1, Max = 1_000_000)]
    public int ReservedBlocks { get; init; } = 2;

    [Setting("Which erase block GC collects next.")]
    public FlashGc Gc { get; init; } = FlashGc.Greedy;

    /// <summary>Commands that the link admits at once, and the depth at which the datasheet's IOPS are measured.</summary>
    internal abstract int QueueDepth { get; }

    /// <summary>Whether reads and writes have a direction of the link each.</summary>
    internal abstract bool IsDuplex { get; }

    public override long? StatedCapacity() => Capacity ?? (RawCapacity is { } raw ? FlashGeometry.CapacityOf(this, raw) : null);

    public override long MaxScale(long capacity) => FlashGeometry.Of(this, capacity).BlockSize / (Scale.PagesPerFile * Size.Page);

    public override double? Endurance(long capacity) => EnduranceTbw * 1e12 ?? Dwpd * capacity * 365 * 5;

    public override IEnumerable<SettingProblem> Check()
    {
        if (RawCapacity is { } raw && StatedCapacity() is { } capacity && FlashGeometry.Of(this, capacity) is var geometry
            && (capacity < Size.MiB || !geometry.CanCollect))
        {
            yield return new(
                nameof(RawCapacity),
                $"{Size.Text(raw)} of flash leaves GC no room. It must exceed the capacity by the {ReservedBlocks} reserved erase blocks "
                + $"of {Size.Text(geometry.BlockSize)} and one more.");
        }
    }

    public override Device Build(DeviceContext context) => new FlashDrive(this, context);
}

/// <summary>A SATA flash drive. The defaults are the Intel DC S4500's datasheet figures.</summary>
public sealed record SataSettings : FlashSettings
{
    public SataSettings()
    {
        (ReadLatency, WriteLatency) = (Duration.FromMicroseconds(110), Duration.FromMicroseconds(52));
        (RandomReadIops, RandomWriteIops) = (72_000, 33_000);
        (SequentialRead, SequentialWrite) = (500 * Size.MB, 490 * Size.MB);
    }

    internal override int QueueDepth => 32;

    internal override bool IsDuplex => false;
}

/// <summary>An NVMe flash drive. The defaults are the datasheet figures of the Solidigm D7-P5520 of 1.92 TB.</summary>
public sealed record NvmeSettings : FlashSettings
{
    public NvmeSettings()
    {
        (ReadLatency, WriteLatency) = (Duration.FromMicroseconds(75), Duration.FromMicroseconds(15));
        (RandomReadIops, RandomWriteIops) = (700_000, 114_000);
        (SequentialRead, SequentialWrite) = (5300.0 * Size.MB, 1900 * Size.MB);
    }

    internal override int QueueDepth => 256;

    internal override bool IsDuplex => true;
}
