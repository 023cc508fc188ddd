using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Settings;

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
        bool NamesCodec(Setting setting) => setting.Get(settings) is Codec and not Codec.None;
        IEnumerable<Setting> codecs = Setting.Of(settings.GetType()).Where(setting => setting.Type == typeof(Codec));
        Setting[] named = [.. codecs.Where(NamesCodec)];
        return named.Length == 0 ? [] : [.. named.Except(UnusedKeys.In(settings, policies).Select(one => one.Setting))];
    }

    public IEnumerable<string> Notes() => new[] { CodecNote(), CompactionNote(), StopNote() }.OfType<string>();

    private string? CodecNote()
    {
        Setting[] keys = CodecKeys(engine.Settings, policies);
        if (keys.Length == 0 || !(keys.Any(IsMeant) || DiffersInCodec(keys)))
        {
            return null;
        }

        // A workload with rows of its own may say how each of its tables compresses.
        string shrinking =
            scenario.Data.CompressesTo < 1 || scenario.Data.PerRow is not null
                ? "Every codec shrinks the data alike, as data.compressesTo or the benchmark says"
                : "No codec shrinks the data while data.compressesTo is 1";
        return $"A codec's own ratio is not modelled. {shrinking}, so the choice of codec changes only CPU time. "
            + "Sizes, bytes read and written, amplification and life do not show what a stronger codec saves. "
            + "Set data.compressesTo to what this codec achieves on your data.";
    }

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

    private bool IsOwn(string key) =>
        !engine.KeysFromOptions.Contains(key) && IsMeant(Setting.Find(engine.Settings.GetType(), key)!);

    private bool IsMeant(Setting setting) => engine.Changes(setting) || isSwept(setting.Key);
}
