using System.Globalization;
using System.IO.MemoryMappedFiles;
using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Host;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Timing;

/// <summary>The device that slowdev.c emulates for one case. It is off until it is switched on.</summary>
internal sealed class SlowDevice : IDisposable
{
    private const int MostChannels = 64;

    // No thread can sleep for less than about this long, so a faster device is played as one with no delay.
    private static readonly Duration ShortestSleep = Duration.FromMicroseconds(20);

    private readonly MemoryMappedFile _file;
    private readonly MemoryMappedViewAccessor _state;
    private readonly Duration _lateness = Sleep.UsualLateness();

    public SlowDevice(CaseSpec spec)
    {
        var stream = new FileStream(Rig.StateFile!, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite);
        _file = MemoryMappedFile.CreateFromFile(
            stream,
            mapName: null,
            capacity: 0,
            MemoryMappedFileAccess.ReadWrite,
            HandleInheritability.None,
            leaveOpen: false
        );
        _state = _file.CreateViewAccessor();
        Duration latency = Describe(spec.Device);
        HasDelay = latency >= ShortestSleep;

        // A device's latency is as a caller sees it, which includes the time that it takes to wake.
        this[Field.Latency] = Duration.Max(latency - _lateness, Duration.Zero).Nanoseconds;
        this[Field.Uncached] = spec.Engine.UsesOsCache() && spec.Host.Memory is null ? 1 : 0;
        (this[Field.DiskMajor], this[Field.DiskMinor]) = DiskWithSmallSectors();
    }

    // The places of the fields in the library's state.
    private enum Field
    {
        On,
        Latency,
        Iops,
        Bandwidth,
        LargestIo,
        Channels,
        Uncached,
        DiskMajor,
        DiskMinor,
        DataReads,
        DataBytesRead = DataReads + 6,
        DataBytesWritten,
        LogBytesWritten = DataBytesWritten + 3,
        Sleeps = DataBytesRead + 6,
        LateNanoseconds,
    }

    public bool HasDelay { get; }

    private long this[Field field]
    {
        get => _state.ReadInt64((int)field * sizeof(long));
        set => _state.Write((int)field * sizeof(long), value);
    }

    /// <summary>Whether the library has the rules of a device.</summary>
    public static bool Emulates(DeviceSettings device) =>
        device is { Array.Count: 1, LogDevice: null, ColdDevice: null }
        && device is SimpleDeviceSettings { Parallelism: <= MostChannels } or CloudVolumeSettings;

    public void Switch(bool isOn) => this[Field.On] = isOn && HasDelay ? 1 : 0;

    public Traffic Read() =>
        new(
            this[Field.DataReads],
            this[Field.DataBytesRead],
            this[Field.DataBytesWritten],
            this[Field.LogBytesWritten],
            this[Field.Sleeps],
            new Duration(this[Field.LateNanoseconds] - (this[Field.Sleeps] * _lateness.Nanoseconds))
        );

    public void Dispose()
    {
        Switch(isOn: false);
        _state.Dispose();
        _file.Dispose();
    }

    private static (long Major, long Minor) DiskWithSmallSectors()
    {
        IEnumerable<long[]> disks =
            from disk in Directory.GetDirectories("/sys/block")
            where File.ReadAllText($"{disk}/queue/logical_block_size").Trim() == "512"
            let numbers = File.ReadAllText($"{disk}/dev").Split(':')
            select Array.ConvertAll(numbers, number => long.Parse(number, CultureInfo.InvariantCulture));
        return disks.FirstOrDefault() is [var major, var minor] ? (major, minor) : default;
    }

    // Returns the device's latency.
    private Duration Describe(DeviceSettings device)
    {
        switch (device)
        {
            case SimpleDeviceSettings simple:
                this[Field.Channels] = simple.Parallelism;
                return simple.Latency;
            case CloudVolumeSettings volume:
                this[Field.Channels] = 0;
                this[Field.Iops] = (long)(volume.RandomReadIops ?? volume.Iops);
                this[Field.Bandwidth] = (long)(volume.SequentialRead ?? volume.Throughput);
                this[Field.LargestIo] = volume.LargestIo;
                return volume.ReadLatency ?? volume.Latency;
            default:
                throw RealCase.Unsupported("The referee times only the devices simple and cloud-volume.");
        }
    }
}

/// <summary>The emulated device's running totals.</summary>
/// <param name="Reads">Requests that read.</param>
/// <param name="BytesRead">Their bytes.</param>
/// <param name="DataBytesWritten">Bytes written to any file but a log.</param>
/// <param name="LogBytesWritten">Bytes written to logs, in whole pages.</param>
/// <param name="Sleeps">How often a thread waited for it.</param>
/// <param name="Overslept">How much later they woke than they do on an idle machine, added up.</param>
internal sealed record Traffic(
    long Reads,
    long BytesRead,
    long DataBytesWritten,
    long LogBytesWritten,
    long Sleeps,
    Duration Overslept
);
