using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Models.Postgres;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>
/// PostgreSQL 15's parameters and the storage parameters of its tables and indexes. Sizes are binary, and a bare number
/// is in the parameter's own base unit.
/// </summary>
internal sealed partial class PostgresVocabulary : IVocabulary
{
    private const double DefaultCompletionTarget = 0.9;

    private static readonly (string Name, double Value)[] SizeUnits =
    [
        ("B", 1),
        ("kB", Size.KiB),
        ("MB", Size.MiB),
        ("GB", Size.GiB),
        ("TB", 1024.0 * Size.GiB),
    ];

    private static readonly (string Name, double Value)[] TimeUnits =
    [
        ("us", 1e-6),
        ("ms", 1e-3),
        ("s", 1),
        ("min", 60),
        ("h", 3600),
        ("d", 86400),
    ];

    // The last two are old names for replica.
    private static readonly (string Name, bool Value)[] LevelIsLogical =
    [
        ("minimal", false),
        ("replica", false),
        ("logical", true),
        ("archive", false),
        ("hot_standby", false),
    ];

    public IOptionsFile File => new PostgresFile();

    public void Translate(EngineOptions options)
    {
        double? block = Bytes(options, "block_size", 1);
        options.Set("pageSize", block, "block_size");
        options.Set("cacheSize", Bytes(options, "shared_buffers", block ?? (8 * Size.KiB)), "shared_buffers");
        TranslateLog(options);
        TranslateLogContents(options);
        TranslateVacuumPace(options);
        TranslateTable(options);
        TranslateVacuum(options);
        options.NoteGaps(PostgresGaps.All);
    }

    private static void TranslateTable(EngineOptions options)
    {
        options.Set("heapFill", options.Number("fillfactor") / 100, "fillfactor");
        options.Set("deduplicate", options.Read("deduplicate_items", ReadFlag), "deduplicate_items");
        options.Set(
            "toastCompression",
            options.Choice("default_toast_compression", ("pglz", PostgresCodec.Pglz), ("lz4", PostgresCodec.Lz4)),
            "default_toast_compression"
        );
    }

    private static void TranslateVacuum(EngineOptions options)
    {
        // A table can opt out of autovacuum, but cannot turn it on.
        options.Set("vacuum", options.Read("autovacuum", ReadFlag), "autovacuum");
        options.Set(
            "vacuum",
            options.Read("autovacuum_enabled", ReadFlag) is false ? false : null,
            "autovacuum_enabled"
        );
        options.Copy("autovacuum_vacuum_scale_factor", "vacuumScaleFactor");
        options.Copy("autovacuum_vacuum_threshold", "vacuumThreshold");
        options.Copy("autovacuum_vacuum_insert_scale_factor", "vacuumInsertScaleFactor");
        const string InsertThreshold = "autovacuum_vacuum_insert_threshold";
        if (IsMinusOne(options, InsertThreshold))
        {
            options.Set("vacuumAfterInserts", false, InsertThreshold);
        }
        else
        {
            options.Copy(InsertThreshold, "vacuumInsertThreshold");
        }

        // The later one wins. Vacuum uses no more than a gigabyte, whatever it is given.
        foreach (string name in (string[])["maintenance_work_mem", "autovacuum_work_mem"])
        {
            if (!IsMinusOne(options, name) && Bytes(options, name, Size.KiB) is { } bytes)
            {
                options.Set("vacuumMemory", Math.Clamp(bytes, Size.MiB, Size.GiB), name);
            }
        }
    }

    // Autovacuum's own parameters are -1 where it follows those of the VACUUM command.
    private static void TranslateVacuumPace(EngineOptions options)
    {
        string Governing(string name) => IsMinusOne(options, $"autovacuum_{name}") ? name : $"autovacuum_{name}";
        options.Set("vacuumNaptime", Time(options, "autovacuum_naptime", 1), "autovacuum_naptime");

        string delay = Governing("vacuum_cost_delay");
        Duration? unstated = delay == "vacuum_cost_delay" ? Duration.Zero : null;
        options.Set("vacuumCostDelay", Time(options, delay, 1e-3) ?? unstated, delay);

        string limit = options["autovacuum_vacuum_cost_limit"] is null
            ? "vacuum_cost_limit"
            : Governing("vacuum_cost_limit");
        options.Set("vacuumCostLimit", options.Number(limit), limit);
    }

    private static void TranslateLogContents(EngineOptions options)
    {
        options.Set("imageCompression", options.Read("wal_compression", ReadImageCodec), "wal_compression");
        options.Set("logSegmentSize", Bytes(options, "wal_segment_size", 1), "wal_segment_size");
        options.Set("logicalLog", options.Choice("wal_level", LevelIsLogical), "wal_level");
        foreach (string name in (string[])["wal_log_hints", "data_checksums"])
        {
            options.Set("logHints", options.Read(name, ReadFlag) is true ? true : null, name);
        }
    }

    private static void TranslateLog(EngineOptions options)
    {
        double? logSize = Bytes(options, "max_wal_size", Size.MiB);
        options.Set("logSize", logSize, "max_wal_size");
        options.Set("fullPageWrites", options.Read("full_page_writes", ReadFlag), "full_page_writes");
        options.Set("checkpointInterval", Time(options, "checkpoint_timeout", 1), "checkpoint_timeout");
        double? completion = options.Number("checkpoint_completion_target", Unit.Share);
        NoteSegments(options, logSize / (1 + (completion ?? DefaultCompletionTarget)));
        if (completion is { } target)
        {
            options.Set("checkpointSpread", target, "checkpoint_completion_target");
            options.Set("checkpointAge", Math.Min(1 / (1 + target), 0.99), "checkpoint_completion_target");
        }

        Duration delay = Time(options, "wal_writer_delay", 1e-3) ?? Duration.FromMilliseconds(200);
        if (options.Read("synchronous_commit", WaitsForLog) is false)
        {
            options.Set("sync", SyncPolicy.Interval, "synchronous_commit");
            options.Set("syncInterval", delay, "wal_writer_delay");
        }

        options.Set("sync", options.Read("fsync", ReadFlag) is false ? SyncPolicy.None : null, "fsync");
    }

    private static void NoteSegments(EngineOptions options, double? distance)
    {
        const double UsualSegment = 16 * Size.MiB;
        const double ShareWorthNoting = 0.03;
        if (
            options["wal_segment_size"] is null
            && distance % UsualSegment > ShareWorthNoting * distance
            && distance > UsualSegment
        )
        {
            options.Notes.Add(
                "The log is taken to have segments of 1 MB. Most servers have 16 MB, and with this max_wal_size they "
                    + "start checkpoints sooner and log more. For such a server, set wal_segment_size to 16MB."
            );
        }
    }

    private static bool IsMinusOne(EngineOptions options, string name) => options[name]?.Text.Trim() == "-1";

    private static PostgresCodec ReadImageCodec(string text)
    {
        (string, PostgresCodec)[] codecs =
        [
            ("pglz", PostgresCodec.Pglz),
            ("lz4", PostgresCodec.Lz4),
            ("zstd", PostgresCodec.Zstd),
            ("on", PostgresCodec.Pglz),
            ("off", PostgresCodec.None),
        ];
        try
        {
            return ReadFlag(text) ? PostgresCodec.Pglz : PostgresCodec.None;
        }
        catch (FormatException)
        {
            return EngineOptions.Choose(text, codecs);
        }
    }

    // With no standby, every level but off waits for the local log.
    private static bool WaitsForLog(string text) =>
        text.ToUpperInvariant() is "LOCAL" or "REMOTE_WRITE" or "REMOTE_APPLY" || ReadFlag(text);

    // Any prefix of a word will do, unless it could be two of them.
    private static bool ReadFlag(string text)
    {
        string[] words = ["true", "false", "yes", "no", "on", "off"];
        string[] meant = [.. words.Where(word => word.StartsWith(text, StringComparison.OrdinalIgnoreCase))];
        return ValueReader.ReadFlag(meant is [var word] ? word : text);
    }

    private static double? Bytes(EngineOptions options, string name, double baseUnit) =>
        options.Read(name, text => Math.Round(Amount(text, baseUnit, SizeUnits)));

    private static Duration? Time(EngineOptions options, string name, double baseUnit) =>
        options.Read(name, text => Duration.FromSeconds(Amount(text, baseUnit, TimeUnits)));

    private static double Amount(string text, double baseUnit, (string Name, double Value)[] units)
    {
        Match match = NumberAndUnit().Match(text);
        if (!match.Success)
        {
            string names = string.Join(", ", units.Select(unit => unit.Name));
            throw new FormatException($"Expected a number, alone or with one of these units: {names}.");
        }

        string unit = match.Groups[2].Value;
        return double.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture)
            * (unit == "" ? baseUnit : EngineOptions.Choose(unit, units));
    }

    [GeneratedRegex(@"^([0-9]+(?:\.[0-9]+)?)\s*([A-Za-z]*)$")]
    private static partial Regex NumberAndUnit();
}
