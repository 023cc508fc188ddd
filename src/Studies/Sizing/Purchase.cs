using IndexSim.Core;

namespace IndexSim.Studies.Sizing;

/// <summary>What is owned already, and what a sizing may choose for itself.</summary>
public sealed record Purchase
{
    [Setting(
        "Whether the host, the first engine and the first device are what you have today. "
            + "They then cost nothing but rent, and keeping them is a candidate."
    )]
    public bool Upgrade { get; init; }

    [Setting(
        "Whether to find the cheapest RAM and number of drives for each engine and device, "
            + "and a cloud volume's size, IOPS and bandwidth."
    )]
    public bool Search { get; init; }

    [Setting("The most RAM that the search may choose.", Unit.Bytes, Min = Size.MiB)]
    public long MaxMemory { get; init; } = 1024L * Size.GiB;

    [Setting("The most drives or volumes that it may choose.", Min = 1, Max = 256)]
    public int MaxDrives { get; init; } = 8;
}
