using System.Globalization;
using IndexSim.Core;

namespace IndexSim.Studies.Teaching;

/// <summary>The five-minute rule for one kind of device in one year.</summary>
/// <param name="Source">The year, the device and who gave the figures.</param>
/// <param name="Rule">The figures.</param>
/// <param name="Published">The interval that the authors gave, or null if no one did.</param>
public sealed record Era(string Source, BreakEven Rule, string? Published)
{
    public int Year => int.Parse(Source[..4], CultureInfo.InvariantCulture);

    /// <summary>Disk, SATA flash or NVMe flash.</summary>
    public string Kind =>
        Source.Split(' ', ',')[1] switch
        {
            "disk" => "Disk",
            "NVMe" => "NVMe flash",
            _ => "SATA flash",
        };

    /// <summary>Disks, then SATA flash, then NVMe flash, since each has a history of its own.</summary>
    public static IReadOnlyList<Era> All { get; } =
    [
        new("1987 disk, Gray, Putzolu", new(Size.KiB, 15, 30_000, 5_120_000), "400 s"),
        new("1997 disk, Gray, Graefe", new(8 * Size.KiB, 64, 2000, 15_360), "5 min"),
        new("2007 disk, Graefe", new(4 * Size.KiB, 83, 80, 48), "1.5 h"),
        new("2018 disk, Appuswamy", new(4 * Size.KiB, 200, 49, 5.12), "4 h"),
        new("2007 flash, Graefe", new(4 * Size.KiB, 6200, 999, 48), "15 min"),
        new("2017 SATA, Appuswamy", new(4 * Size.KiB, 67_000, 560, 5.12), "7 min"),
        new("2018 SSD, Callaghan", new(4 * Size.KiB, 10_000, 200, 10), "500 s"),
        new("2016 NVMe, 960 EVO", new(4 * Size.KiB, 380_000, 479, 5.12), null),
    ];
}
