using System.Globalization;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;
using IndexSim.Workloads;

namespace IndexSim.Studies.Tuning;

/// <summary>The values that a knob can move to. Sizes and counts are in order, from the nearest outwards.</summary>
/// <param name="Below">Smaller ones.</param>
/// <param name="Above">Larger ones.</param>
/// <param name="Others">Those of a knob whose values have no order.</param>
internal sealed record Rungs(IReadOnlyList<Node> Below, IReadOnlyList<Node> Above, IReadOnlyList<Node> Others);

/// <summary>Which of a preset's dials may be turned in one case, and how far.</summary>
internal sealed class Panel(Rig rig, MemoryLimit memory, Concerns concerns)
{
    private CaseSpec Spec => rig.Today.Spec;

    private bool IsCacheFixed => Spec.Host.Cache is not null || Spec.Host.Memory is null;

    private bool IsCompressible =>
        Enum.GetValues<Codec>().Any(codec => Spec.Data.ShareLeftBy(codec) < 1)
        || (Spec.Phases[^1].Workload as TransactionsSettings)?.Tables.Any(table => table.CompressesTo < 1) == true;

    /// <summary>The knobs of the whole engine, and then those of each of these families.</summary>
    public IReadOnlyList<Knob> Knobs(IEnumerable<string> families)
    {
        Dial[] free = [.. rig.Dials.Where(dial => (dial.Helps & concerns) != 0 && IsFree(dial))];
        IEnumerable<Knob> ofFamilies =
            from family in families
            from dial in free
            where dial.PerFamily
            select new Knob(dial, NameOf(dial), family);
        return [.. free.Select(dial => new Knob(dial, NameOf(dial), null)), .. ofFamilies];
    }

    /// <summary>What was left alone that the reader may expect to have been tried.</summary>
    public IEnumerable<string> Notes()
    {
        Dial[] relevant = [.. rig.Dials.Where(dial => (dial.Helps & concerns) != 0)];
        if (Spec.Host.Memory is null)
        {
            yield return "There is no host.memory, "
                + $"so the cache keeps its size and the engine may take {Size.Text(memory.Bytes)} in all.";
        }
        else if (IsCacheFixed && relevant.Any(dial => dial.Setting == Dial.CacheSetting))
        {
            yield return "The cache keeps its size, because host.cache states it.";
        }

        if (!IsCompressible && relevant.Any(dial => dial.IsCodec))
        {
            yield return "Compression was left alone. To have it tried, "
                + "say how far your data shrinks in data.compressesTo.";
        }
    }

    public Rungs RungsOf(Knob knob, Setup setup)
    {
        EngineSettings now = SettingsOf(knob, rig.Engine(setup)!);
        Setting setting = Setting.Find(now.GetType(), knob.Dial.Setting)!;

        // A policy that no dial lists, such as FIFO compaction, may be what the application relies on.
        bool isUnused = UnusedKeys
            .In(now, rig.Registry.Policies, Spec.Mode == RunMode.Timed)
            .Any(key => key.Setting == setting);
        if (isUnused || setting.GetPolicy(now) is not null)
        {
            return new Rungs([], [], []);
        }

        List<(Node Value, double? Amount)> rungs = [];
        foreach (Node value in knob.Dial.Values.Select(value => InBytes(value, knob.Dial)))
        {
            if (
                rig.Engine(setup.With(knob, value)) is { } engine
                && memory.Allows(Spec with { Engine = engine.Settings })
            )
            {
                EngineSettings then = SettingsOf(knob, engine);
                rungs.AddRange(IsNew(setting, then, now) ? [(value, Amount(setting, then))] : []);
            }
        }

        if (Amount(setting, now) is not { } present)
        {
            return new Rungs([], [], [.. rungs.Where(rung => rung.Amount is null).Select(rung => rung.Value)]);
        }

        double most = knob.Dial.MostOfData * Spec.Data.Bytes;
        rungs = [.. rungs.OrderBy(rung => Math.Abs(rung.Amount!.Value - present))];
        return new Rungs(
            [.. rungs.Where(rung => rung.Amount < present).Select(rung => rung.Value)],
            [.. rungs.Where(rung => rung.Amount > present && rung.Amount <= most).Select(rung => rung.Value)],
            []
        );
    }

    /// <summary>A knob's value today: in the engine's words if its dial lists it, or else in the model's.</summary>
    public string ValueToday(Knob knob)
    {
        EngineSettings today = SettingsOf(knob, rig.Engine(Setup.Today)!);
        Setting setting = Setting.Find(today.GetType(), knob.Dial.Setting)!;
        if (setting.Key == Dial.CacheSetting)
        {
            return Size.Text(Spec.Host.CacheFor(today, Spec.Data));
        }

        bool IsToday(Node value) =>
            rig.Engine(Setup.Today.With(knob, value)) is { } engine
            && !setting.Differs(SettingsOf(knob, engine), today);
        Node? stated = knob.Family is null ? rig.Options[knob.Option] : null;
        if ((knob.Dial.Values.FirstOrDefault(IsToday) ?? stated) is { } known)
        {
            return known.Text;
        }

        return setting.Declared.Unit == Unit.Bytes ? setting.Text(today) : "its default";
    }

    private static EngineSettings SettingsOf(Knob knob, Named<EngineSettings> engine) =>
        knob.Family is not null && engine.Settings is LsmEngineSettings lsm
            ? lsm.Families.GetValueOrDefault(knob.Family, lsm)
            : engine.Settings;

    private bool IsNew(Setting setting, EngineSettings then, EngineSettings now)
    {
        if (Amount(setting, then) is { } amount)
        {
            return amount != Amount(setting, now);
        }

        // A codec that only takes longer may save writes by holding compaction back, which is no reason to choose it.
        Codec? CodecOf(EngineSettings engine) =>
            setting.Type == typeof(Codec)
                ? (Codec?)setting.Get(engine) ?? (engine as LsmEngineSettings)?.Lsm.Compression
                : null;
        bool shrinksAlike =
            (CodecOf(then), CodecOf(now)) is ({ } next and not Codec.None, { } present and not Codec.None)
            && Spec.Data.ShareLeftBy(next) == Spec.Data.ShareLeftBy(present);
        return setting.Differs(then, now) && (!shrinksAlike || concerns.HasFlag(Concerns.Time));
    }

    private bool IsFree(Dial dial) =>
        (dial.Risk is null || rig.Goal.RisksDurability)
        && (!dial.IsCodec || IsCompressible)
        && (dial.Setting != Dial.CacheSetting || !IsCacheFixed)
        && !dial.Names.Any(name => rig.Goal.Keep.Any(kept => Spelling.Same(kept, name)));

    // RocksDB writes -1 for an older option that is not in use.
    private string NameOf(Dial dial) =>
        dial.Names.LastOrDefault(name => rig.Options[name] is { Text: not "-1" }) ?? dial.Names[0];

    private double? Amount(Setting setting, EngineSettings engine) =>
        setting.Key == Dial.CacheSetting
            ? Spec.Host.CacheFor(engine, Spec.Data)
            : setting.Get(engine) switch
            {
                Duration time => time.Seconds,
                (int or long or double) and var number => Convert.ToDouble(number, CultureInfo.InvariantCulture),
                _ => null,
            };

    private Node InBytes(Node value, Dial dial)
    {
        if (!value.Text.EndsWith('%'))
        {
            return value;
        }

        // InnoDB rounds a large pool up to whole chunks of this many MiB.
        const long Chunk = 128;
        long mebibytes = (long)(Quantity.Read(value.Text, Unit.Share) * Spec.Host.Memory!.Value / Size.MiB);
        long whole = mebibytes > 8 * Chunk ? mebibytes / Chunk * Chunk : Math.Max(1, mebibytes);
        return value with { Text = $"{whole}{dial.Mebibyte}" };
    }
}
