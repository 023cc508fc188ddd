using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Models.Postgres;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Options;
using IndexSim.Studies.Settings;
using IndexSim.Workloads;

namespace IndexSim.Studies.Notes;

/// <summary>Notes the keys of an engine that do something, but much less than their names promise.</summary>
internal sealed class EngineCaveats(
    Named<EngineSettings> engine,
    Scenario scenario,
    PolicyCatalogue policies,
    Func<string, bool> isSwept
)
{
    /// <summary>The keys that turn a codec on.</summary>
    public static Setting[] CodecKeys(EngineSettings settings, PolicyCatalogue policies)
    {
        Setting[] named = [.. Setting.Of(settings.GetType()).Where(setting => CodecsIn(setting, settings).Any())];
        return named.Length == 0 ? [] : [.. named.Except(UnusedKeys.In(settings, policies).Select(one => one.Setting))];
    }

    public IEnumerable<string> Notes() =>
        new[] { CodecNote(), CompactionNote(), StopNote(), ReadAheadNote(), SmallPoolNote() }
            .OfType<string>()
            .Concat(TreeNotes());

    private static IEnumerable<Codec> CodecsIn(Setting setting, EngineSettings settings)
    {
        IEnumerable<Codec> codecs = (setting.Get(settings), settings) switch
        {
            (Codec codec, _) => [codec],
            (PostgresCodec.Lz4, _) => [Codec.Lz4],
            (PostgresCodec.Zstd, _) => [Codec.Zstd],
            (string, LsmEngineSettings lsm) when setting.Key == "levelCodecs" => lsm.Codecs.ByLevel(),
            _ => [],
        };
        return codecs.Where(codec => codec != Codec.None);
    }

    private string? CodecNote()
    {
        Setting[] keys = CodecKeys(engine.Settings, policies);
        if (keys.Length == 0 || !(keys.Any(IsMeant) || DiffersInCodec(keys)))
        {
            return null;
        }

        const string Hidden =
            "Sizes, bytes read and written, amplification and life do not show what a stronger codec saves.";
        DataSettings data = scenario.Data;
        if (scenario.Workload.Settings is LinkBenchSettings)
        {
            return $"Every codec shrinks the data alike, as the benchmark says. {Hidden}";
        }

        Codec[] unstated =
        [
            .. keys.SelectMany(key => CodecsIn(key, engine.Settings)).Where(codec => data.StatedShare(codec) is null),
        ];
        if (unstated.Length == 0)
        {
            return null;
        }

        string name = Names.Dashed(unstated[0]);
        string shrinking =
            data.CompressesTo < 1
                ? $"The data has no ratio for {name}, so it shrinks to data.compressesTo, as with any codec."
                : $"The data has no ratio for {name}, and data.compressesTo is 1, so its values do not shrink.";
        return $"{shrinking} {Hidden} Set data.codecs.{name} to the share of your data that this codec leaves.";
    }

    private IEnumerable<string> TreeNotes() =>
        (engine.Settings as LsmEngineSettings)?.Caveats(hasClock: scenario.Run.Mode == RunMode.Timed) ?? [];

    private bool DiffersInCodec(Setting[] keys)
    {
        IEnumerable<object?> others = scenario
            .Engines.Where(other => other.Type == engine.Type)
            .SelectMany(other => CodecKeys(other.Settings, policies).Select(key => key.Get(other.Settings)));
        return others.Except(keys.Select(key => key.Get(engine.Settings))).Any();
    }

    private string? CompactionNote() =>
        engine.Settings switch
        {
            LsmEngineSettings { CustomCompaction: not null } => null,
            LsmEngineSettings { Compaction: CompactionStyle.Tiered } when IsOwn("l0Trigger") =>
                "Tiered compaction merges once it has fanout runs, so l0Trigger has no effect on merges. "
                    + "It only moves the point at which writes are slowed.",
            LsmEngineSettings { Compaction: CompactionStyle.Universal } when IsOwn("fanout") =>
                "Universal compaction follows l0Trigger, sizeRatio and maxSpaceAmp, so fanout has no effect on merges.",
            LsmEngineSettings { Compaction: CompactionStyle.SizeTiered } when IsOwn("fanout") =>
                "Size-tiered compaction follows minThreshold, so fanout has no effect on merges.",
            _ => null,
        };

    private string? StopNote() =>
        scenario.Run.Mode == RunMode.Count && engine.Settings is LsmEngineSettings && IsOwn("l0Stop")
            ? "Count mode never stops writes, so l0Stop has no effect on them."
            : null;

    // LMDB's vocabulary has a note of its own for a flag that is given.
    private string? ReadAheadNote() =>
        engine.Type.Name == "lmdb"
        && engine.Options?["MDB_NORDAHEAD"] is null
        && scenario.Data.Bytes > scenario.Host.CacheFor(engine.Settings, scenario.Data)
            ? "The data does not fit in memory, and a miss is taken to read one page, as it does with MDB_NORDAHEAD. "
                + "Without that flag the operating system reads many pages around each miss, which spoils "
                + $"{Spoiled.Reads}."
            : null;

    private string? SmallPoolNote()
    {
        // Each rollback segment keeps two pages dirty, which is then over an eighth of the pool.
        const int LeastFramesPerSegment = 16;
        if (engine.Settings is not ClusteredBTreeSettings { InnoDb.InnoDbRules: true, UndoLog.Undo: true } innoDb)
        {
            return null;
        }

        long frames = scenario.Host.CacheFor(innoDb, scenario.Data) / innoDb.Pages.PageSize;
        bool isSmall = frames < (long)LeastFramesPerSegment * innoDb.UndoLog.UndoSegments;
        return isSmall && scenario.Phases.Any(phase => phase.Workload.Profile().Writes > 0)
            ? $"The pool has only {frames} pages, for which the rollback segments compete with the table. A real "
                + "server's IO then depends on the timing of its threads, so readsPerOp and writeAmp are rough. "
                + "Most are within 10%, but the worst were off by half or more."
            : null;
    }

    private bool IsOwn(string key) =>
        !engine.KeysFromOptions.Contains(key) && IsMeant(Setting.Find(engine.Settings.GetType(), key)!);

    private bool IsMeant(Setting setting) => engine.Changes(setting) || isSwept(setting.Key);
}
