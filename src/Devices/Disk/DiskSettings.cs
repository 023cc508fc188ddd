using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Devices.Disk;
using MathNet.Numerics.RootFinding;

namespace IndexSim.Devices;

/// <summary>A spinning disk. The defaults are those of a 7200 rpm nearline drive.</summary>
[Component("hdd", "7200 rpm disk with seeks, rotation and queue reordering")]
public sealed record DiskSettings : DeviceSettings, IRated, IConditionalSettings
{
    // Nearline datasheets give IOPS at this depth.
    private const int RatedDepth = 16;

    [Setting("Revolutions a minute.", Min = 100, Max = 100_000, Kind = FigureKind.Rotation)]
    public double Rpm { get; init; } = 7200;

    [Setting(
        "Mean seek between random tracks. By default it follows from readLatency or randomReadIops, "
            + "or is 7.4 ms (WD HC310), or 2.9 ms from 15,000 rpm (HGST C15K600).",
        Max = 1
    )]
    public Duration? AverageSeek { get; init; }

    [Setting("Seek to the next track. Default from the WD Ultrastar DC HC310.", Max = 1)]
    public Duration TrackSeek { get; init; } = Duration.FromMilliseconds(0.23);

    [Setting("A random 4 KiB read at queue depth 1, for a datasheet that gives no seek time.", Max = 1)]
    public Duration? ReadLatency { get; init; }

    [Setting(
        "Random 4 KiB reads a second at queue depth 16, for a datasheet that gives no seek time.",
        Min = 1,
        Kind = FigureKind.Rate
    )]
    public double? RandomReadIops { get; init; }

    [Setting(
        "Random 4 KiB writes a second. Only for comparison: "
            + "the model has no write cache, so its writes cost what reads do.",
        Min = 1,
        Kind = FigureKind.Rate
    )]
    public double? RandomWriteIops { get; init; }

    [Setting("Transfer rate at the outer edge. Default from the Seagate Exos X24.", Unit.BytesPerSecond, Min = 1000)]
    public double SequentialRead { get; init; } = 285 * Size.MB;

    [Setting("Transfer rate of writes at the outer edge. By default, that of reads.", Unit.BytesPerSecond, Min = 1000)]
    public double? SequentialWrite { get; init; }

    [Setting("The transfer rate at the inner edge, as a share of that at the outer. Assumed.", Unit.Share, Min = 0.1)]
    public double InnerRate { get; init; } = 0.5;

    [Setting("Requests that the drive may reorder. SATA allows 32.", Min = 1, Max = 256)]
    public int QueueDepth { get; init; } = 32;

    private Duration HalfTurn => Duration.FromSeconds(30 / Rpm);

    // With no seeks at all, the nearest of a full queue of requests is still this share of a turn away.
    public override double? MostReadsPerSecond() => Rpm / 60 * (QueueDepth + 1);

    public IEnumerable<Rating> Ratings() =>
        [
            new(IoKind.Read, Measure.Latency, 1, (ReadLatency ?? AverageSeek + HalfTurn)?.Seconds),
            new(IoKind.Read, Measure.Iops, RatedDepth, RandomReadIops),
            new(IoKind.Write, Measure.Iops, RatedDepth, RandomWriteIops),
            new(IoKind.Read, Measure.Bandwidth, 1, SequentialRead, IsBurst: true),
            new(IoKind.Write, Measure.Bandwidth, 1, SequentialWrite ?? SequentialRead, IsBurst: true),
        ];

    public override IEnumerable<string> Notes()
    {
        foreach (string note in base.Notes())
        {
            yield return note;
        }

        if (RandomWriteIops is not null)
        {
            yield return "A disk's randomWriteIops is not used: "
                + "the model has no write cache, so its random writes cost what reads do.";
        }

        if (SequentialRead > 550 * Size.MB)
        {
            yield return "sequentialRead is more than platters give. Is it the speed of the interface?";
        }
    }

    public override IEnumerable<SettingProblem> Check()
    {
        List<SettingProblem> problems = [.. base.Check()];
        if (TrackSeek > AverageSeek)
        {
            problems.Add(new(nameof(TrackSeek), "A seek to the next track cannot take longer than the average seek."));
        }

        if (ReadLatency < HalfTurn + TrackSeek)
        {
            problems.Add(
                new(
                    nameof(ReadLatency),
                    $"At {Rpm:N0} rpm a read waits {HalfTurn.Seconds * 1000:0.00} ms for the platter, "
                        + "on top of its seek. Is this the rotational latency alone?"
                )
            );
        }

        if (RandomReadIops is null)
        {
            return problems;
        }

        double most = IopsWith(TrackSeek);
        if (RandomReadIops > most)
        {
            problems.Add(
                new(
                    nameof(RandomReadIops),
                    $"Even with no distance to seek, a disk of {Rpm:N0} rpm makes only {most:N0} reads a second "
                        + $"at depth {RatedDepth}."
                )
            );
        }

        return problems;
    }

    public override Device Build(DeviceContext context) => new HardDisk(this, ResolveAverageSeek(), context);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (AverageSeek is not null)
        {
            yield return new("averageSeek gives the seek time", nameof(ReadLatency), nameof(RandomReadIops));
        }

        if (ReadLatency is not null)
        {
            yield return new("readLatency gives the seek time", nameof(RandomReadIops));
        }
    }

    IEnumerable<string> IConditionalSettings.Timed() =>
        [
            nameof(Rpm),
            nameof(AverageSeek),
            nameof(TrackSeek),
            nameof(ReadLatency),
            nameof(RandomReadIops),
            nameof(SequentialRead),
            nameof(SequentialWrite),
            nameof(InnerRate),
            nameof(QueueDepth),
        ];

    private Duration ResolveAverageSeek()
    {
        if (AverageSeek is { } stated)
        {
            return stated;
        }

        if (ReadLatency is { } latency)
        {
            return latency - HalfTurn;
        }

        if (RandomReadIops is { } rated)
        {
            double seconds = Search(seek => IopsWith(Duration.FromSeconds(seek)) - rated);
            return Duration.FromSeconds(seconds);
        }

        // These are the two drives that the setting's description names.
        Duration typical = Duration.FromMilliseconds(Rpm < 15_000 ? 7.4 : 2.9);
        return Duration.Max(TrackSeek, typical);
    }

    // The test is noisy at the last digit, so the search may stop short of a root. Where it stops is close enough.
    private double Search(Func<double, double> excess)
    {
        Bisection.TryFindRoot(excess, TrackSeek.Seconds, 2, accuracy: 1e-9, maxIterations: 18, out double seek);
        return seek;
    }

    private double IopsWith(Duration seek) =>
        ReadTest.Iops(context => new HardDisk(this, seek, context), RatedDepth, requests: 4000);
}
