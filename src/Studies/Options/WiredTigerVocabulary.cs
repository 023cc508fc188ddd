using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>The configuration keys of wiredtiger_open and WT_SESSION::create, as of WiredTiger 3.2.</summary>
internal sealed class WiredTigerVocabulary : IVocabulary
{
    private static readonly CostlyOption[] Gaps =
    [
        new("type", type => type == "lsm", "the table is a B-tree", Spoiled.Tree),
        new("prefix_compression", CostlyOption.IsOn, "keys are stored whole", "spaceAmp and readsPerOp"),
        new("io_capacity", CostlyOption.IsNot("(total=0)"), "background IO is not throttled", Spoiled.Stalls),
        new("log", NamesCompressor, "the log is not compressed", Spoiled.Log),
    ];

    public void Translate(EngineOptions options)
    {
        options.NoteGaps(Gaps);

        void Map<T>(string name, string setting, Func<string, T> read)
            where T : struct => options.Set(setting, options.Read(name, read), name);

        Map("cache_size", "cacheSize", Bytes);
        Map("leaf_page_max", "pageSize", Bytes);
        Map("internal_page_max", "innerPageSize", Bytes);
        Map("allocation_size", "allocationSize", Bytes);
        Map("split_pct", "appendFill", Percent);
        Map("cache_overhead", "cacheOverhead", Percent);
        Map("eviction_target", "evictionTarget", Percent);
        Map("eviction_trigger", "evictionTrigger", Percent);
        Map("eviction_dirty_target", "dirtyTarget", Percent);
        Map("eviction_dirty_trigger", "dirtyTrigger", Percent);
        Map("block_compressor", "compression", Compressor);
        Map("direct_io", "directIo", text => text.Contains("data", StringComparison.Ordinal));
        Map("log", "wal", IsEnabled);
        Map("transaction_sync", "sync", text =>
            IsEnabled(text) && Member(text, "method") != "none" ? SyncPolicy.Commit : SyncPolicy.None
        );

        // Zero turns either kind of checkpoint off.
        if (options.Read("checkpoint", Checkpoints) is (double wait, long logSize))
        {
            options.Set("checkpointInterval", wait > 0 ? Duration.FromSeconds(wait) : null, "checkpoint");
            options.Set("logSize", logSize > 0 ? logSize : null, "checkpoint");
        }
    }

    private static long Bytes(string text) => (long)Quantity.Read(EngineOptions.WithBinaryUnit(text), Unit.Bytes);

    private static double Percent(string text) =>
        Quantity.Read(text, Unit.Number) is >= 0 and <= 100 and var percent
            ? percent / 100
            : throw new FormatException("Expected a percentage from 0 to 100. An absolute size is not supported.");

    private static Codec Compressor(string text) =>
        text.Length == 0
            ? Codec.None
            : EngineOptions.Choose(
                text,
                ("none", Codec.None),
                ("snappy", Codec.Snappy),
                ("lz4", Codec.Lz4),
                ("zstd", Codec.Zstd),
                ("zlib", Codec.Zlib)
            );

    private static (double Wait, long LogSize) Checkpoints(string text) =>
        (Quantity.Read(Member(text, "wait") ?? "0", Unit.Number), Bytes(Member(text, "log_size") ?? "0"));

    private static bool NamesCompressor(string group) =>
        group is ['(', .., ')'] && CostlyOption.IsOn(Member(group, "compressor") ?? "");

    private static bool IsEnabled(string group) => ValueReader.ReadFlag(Member(group, "enabled") ?? "false");

    // A group is written as (wait=60,log_size=2GB), and a key with no value is true.
    private static string? Member(string group, string key)
    {
        if (!group.StartsWith('(') || !group.EndsWith(')'))
        {
            throw new FormatException("Expected a group in brackets, as in \"(key=value,key=value)\".");
        }

        string? value = null;
        foreach (string member in group[1..^1].Split(','))
        {
            string[] sides = member.Split('=', 2, StringSplitOptions.TrimEntries);
            if (sides[0] == key)
            {
                value = sides.Length == 2 ? sides[1] : "true";
            }
        }

        return value;
    }
}
