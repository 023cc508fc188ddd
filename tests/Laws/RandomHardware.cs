using System.Text.Json.Nodes;

namespace IndexSim.Tests.Laws;

/// <summary>Draws devices and hosts.</summary>
internal sealed class RandomHardware(Dice dice, Registry registry)
{
    private static readonly KeyPool DeviceNumbers = new()
    {
        { "indirectionUnit", "16KiB", "64KiB" },
        { "flushLatency", "5us", "5ms" },
        { "dwpd", 0.3, 10 },
        { "reservedBlocks", 1, 4 },
        { "rpm", 5400, 15_000 },
        { "queueDepth", 1, 256 },
        { "innerRate", 0.3, 1 },
        { "latency", "1us", "100us", "5ms" },
        { "parallelism", 2, 64 },
        { "iops", 100, 64_000 },
        { "throughput", "10MiB/s", "1GiB/s" },
        { "largestIo", "16KiB", "1MiB" },
    };

    private static readonly (int Raid, int Count)[] Arrays = [(0, 2), (0, 7), (1, 2), (1, 3), (10, 4), (5, 3), (5, 8)];

    public JsonObject Host(int scale)
    {
        long mebibyte = (long)Size.MiB * scale;
        var pool = new KeyPool
        {
            { "cores", 1, 2, 64 },
            { "cache", 0, mebibyte / 4, 2 * mebibyte, 64 * mebibyte },
            { "memory", 8 * mebibyte, 512 * mebibyte },
        };
        JsonObject host = dice.Vary([], pool, most: 2);
        if ((long?)host["cache"] > (long?)host["memory"])
        {
            host.Remove("memory");
        }

        return host;
    }

    /// <param name="mayBeNamed">Whether a real drive will do, which is far larger than the data.</param>
    public JsonObject Device(bool mayBeNamed)
    {
        JsonObject device = DriveOrArray(mayBeNamed);
        if (dice.Chance(0.2))
        {
            device["logDevice"] = DriveOrArray(mayBeNamed);
        }

        return device;
    }

    private JsonObject DriveOrArray(bool mayBeNamed)
    {
        bool isNamed = mayBeNamed && dice.Chance(0.3);
        Component type = dice.OneOf([
            .. registry.Components.Where(one => one.Kind == ComponentKind.Device && one.Model is not null == isNamed),
        ]);
        var device = new JsonObject { ["type"] = type.Name };
        if (!isNamed)
        {
            KeyPool pool = [.. DeviceNumbers.For(type.SettingsType), .. KeyPool.ChoicesOf(type.SettingsType)];
            pool.RemoveAll(one => one.Key == "raid");
            dice.Vary(device, pool, most: 3);
        }

        if (dice.Chance(0.3))
        {
            (int raid, int count) = dice.OneOf(Arrays);
            device["raid"] = raid;
            device["count"] = count;
            device["stripeSize"] = dice.OneOf("4KiB", "64KiB", "256KiB", "1MiB");
        }

        return device;
    }
}
