using IndexSim.Core;
using IndexSim.Devices;

namespace IndexSim.Studies.Importing;

/// <summary>The kind of device that fio measured, as told by its random reads.</summary>
/// <param name="Type">The model's name.</param>
/// <param name="Settings">The model's settings, which say what figures it takes.</param>
/// <param name="Reason">Why it was chosen, as a clause.</param>
internal sealed record FioDrive(string Type, Type Settings, string Reason)
{
    // Half a turn of the fastest disk is 2 ms, and no flash drive is as slow as that.
    private const double FastestDiskRead = 0.002;

    // Assumed: a disk with a full queue stays below this many reads a second, and flash is far above it.
    private const double MostDiskIops = 1000;

    private const int UsualRpm = 7200;

    private static readonly int[] Speeds = [UsualRpm, 10_000, 15_000];

    /// <summary>The speed of a disk that is too fast for the usual one.</summary>
    public int? Rpm { get; private init; }

    public bool IsFlash => Settings == typeof(NvmeSettings);

    public static FioDrive Of(double? readLatency, double? randomReadIops)
    {
        bool isSlow = readLatency is { } seconds ? seconds >= FastestDiskRead : randomReadIops < MostDiskIops;
        if (!isSlow)
        {
            return new("nvme-ssd", typeof(NvmeSettings), "nothing shows that its reads are slower than flash");
        }

        Duration? latency = readLatency is null ? null : Duration.FromSeconds(readLatency.Value);
        bool Explains(int rpm) =>
            !new DiskSettings
            {
                Rpm = rpm,
                ReadLatency = latency,
                RandomReadIops = randomReadIops,
            }
                .Check()
                .Any();

        return Speeds.Where(Explains).ToArray() is [var slowest, ..]
            ? new("hdd", typeof(DiskSettings), "its random reads are as slow as a disk's")
            {
                Rpm = slowest == UsualRpm ? null : slowest,
            }
            : new(
                "cloud-volume",
                typeof(CloudVolumeSettings),
                "its random reads are too slow for flash and do not fit one disk"
            );
    }

    public bool Takes(string key) => Setting.Find(Settings, key) is not null;

    public bool Allows(string key, double value) =>
        Setting.Find(Settings, key)!.Declared is var declared && value >= declared.Min && value <= declared.Max;
}
