using System.Text.Json.Nodes;

namespace IndexSim.Tests.Laws;

/// <summary>Draws engines whose structures are so small that a small table still flushes, splits and merges.</summary>
internal sealed class RandomEngines(Dice dice, Registry registry, int scale)
{
    // An engine is given only those that it has.
    private static readonly KeyPool Numbers = new()
    {
        { "syncInterval", "1ms", "1s" },
        { "cacheShare", 0.05, 0.5, 0.9 },
        { "logRecordOverhead", 0, 200 },
        { "pageSize", "4KiB", "8KiB", "32KiB" },
        { "appendFill", 0.5, 0.9 },
        { "readAheadPages", 4, 64 },
        { "readAheadThreshold", 1, 8 },
        { "changeBufferShare", 0.1, 0.5 },
        { "maxDirtyShare", 0, 0.1, 0.75 },
        { "cleanerIops", 10, 20_000 },
        { "mergeThreshold", 0, 0.25 },
        { "checkpointAge", 0.1, 0.95 },
        { "checkpointInterval", "20ms", "1s" },
        { "checkpointSpread", 0.5, 1 },
        { "undoSegments", 1, 16 },
        { "purgeBatch", 1, 300 },
        { "heapFill", 0.5, 0.9 },
        { "vacuumScaleFactor", 0, 0.02 },
        { "evictionTarget", 0.5, 0.8 },
        { "dirtyTarget", 0.01, 0.1 },
        { "checkpointPages", 10, 5000 },
        { "rowidSize", 1, 9 },
        { "basementSize", "4KiB", "16KiB" },
        { "cleanerRate", 1, 100 },
        { "splitLoad", 0.5, 1 },
        { "memtables", 1, 3, 6 },
        { "restartInterval", 1, 16 },
        { "maxReadAhead", 0, "256KiB" },
        { "fanout", 4, 8, 20 },
        { "bloomBitsPerKey", 0, 1, 20 },
        { "compactionThreads", 1, 16 },
        { "l0Trigger", 1, 2, 8 },
        { "debtSlowdown", 0, "2MiB" },
        { "slowWriteRate", "1MiB/s", "1GiB/s" },
        { "levels", 2, 3, 7 },
        { "maxSpaceAmp", 1.1, 1.5, 4 },
        { "runsPerLevel", 1, 2 },
        { "blobFileSize", "256KiB", "4MiB" },
        { "gcThreads", 1, 16 },
        { "segmentSize", "64KiB", "1MiB" },
        { "scanPrefetch", 4, 32 },
        { "components", 3, 4 },
        { "partitions", 1, 16 },
        { "logSlots", 256, 4096 },
        { "callTime", "1us", "50us" },
    };

    public JsonObject Next()
    {
        // Some settings exclude each other, and the reader is the judge of which.
        while (true)
        {
            JsonObject engine = Draw();
            if (Record.Exception(() => Study.Parse($"{{ \"engines\": {engine} }}")) is not InputException)
            {
                return engine;
            }
        }
    }

    private JsonObject Draw()
    {
        Component type = dice.OneOf([.. registry.Components.Where(one => one.Kind == ComponentKind.Engine)]);
        var engine = new JsonObject { ["type"] = type.Name };
        dice.Vary(engine, Numbers.For(type.SettingsType), most: 5);
        dice.Vary(engine, KeyPool.ChoicesOf(type.SettingsType), most: 5);

        long unit = dice.OneOf(64L, 256L) * Size.KiB * scale;
        (string Key, long Bytes)[] sizes =
        [
            ("memtableSize", unit),
            ("fileSize", unit * dice.OneOf(1, 2)),
            ("baseLevelSize", unit * dice.OneOf(1, 4)),
            ("logSize", unit * dice.OneOf(4, 16)),
            ("nodeSize", dice.OneOf(128, 512) * Size.KiB),
        ];
        foreach ((string key, long bytes) in sizes)
        {
            if (Setting.Find(type.SettingsType, key) is not null && dice.Chance(0.9))
            {
                engine[key] = bytes;
            }
        }

        return engine;
    }
}
