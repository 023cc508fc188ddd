using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>A spinning disk. The defaults are those of a 7200 rpm nearline drive.</summary>
public sealed record DiskSettings : DeviceSettings
{
    [Setting("Revolutions a minute.", Min = 100, Max = 100_000)]
    public double Rpm { get; init; } = 7200;

    [Setting("Mean seek between random tracks. Default from the WD Ultrastar DC HC310.", Max = 1)]
    public Duration AverageSeek { get; init; } = Duration.FromMilliseconds(7.4);

    [Setting("Seek to the next track. Default from the WD Ultrastar DC HC310.", Max = 1)]
    public Duration TrackSeek { get; init; } = Duration.FromMilliseconds(0.23);

    [Setting("Transfer rate at the outer edge; it is assumed to halve towards the inner. Default from the Seagate Exos X24.", Unit.BytesPerSecond, Min = 1000)]
    public double SequentialRead { get; init; } = 285 * Size.MB;

    [Setting("Transfer rate of writes at the outer edge. By default, that of reads.", Unit.BytesPerSecond, Min = 1000)]
    public double? SequentialWrite { get; init; }

    [Setting("Requests that the drive may reorder. SATA allows 32.", Min = 1, Max = 256)]
    public int QueueDepth { get; init; } = 32;

    public override IEnumerable<SettingProblem> Check()
    {
        if (TrackSeek > AverageSeek)
        {
            yield return new(nameof(TrackSeek), "A seek to the next track cannot take longer than the average seek.");
        }
    }

    public override Device Build(DeviceContext context) => new Disk(this, context);
}
