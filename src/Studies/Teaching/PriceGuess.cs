using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Host;

namespace IndexSim.Studies.Teaching;

/// <summary>A price for drives that state none, so that a large one costs more than a small one.</summary>
/// <param name="Price">That of all the drives together.</param>
/// <param name="PerTerabyte">The assumption that it rests on.</param>
public sealed record PriceGuess(double Price, double PerTerabyte)
{
    // Both are assumed: round figures in US dollars, for drives that go in servers.
    private const double DiskTerabyte = 20;
    private const double FlashTerabyte = 100;

    /// <summary>Null if the device is neither a disk nor flash, or has no capacity of its own.</summary>
    public static PriceGuess? For(CaseSpec spec)
    {
        DeviceSettings device = spec.Device;
        if (device is not (DiskSettings or FlashSettings) || device.StatedCapacity() is not { } capacity)
        {
            return null;
        }

        double perTerabyte = device is DiskSettings ? DiskTerabyte : FlashTerabyte;
        double terabytes = device.Array.Count * (capacity / 1e12);
        return new PriceGuess(Math.Round(terabytes * perTerabyte, 2), perTerabyte);
    }
}
