using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Settings;
using IndexSim.Workloads;

namespace IndexSim.Studies.Notes;

/// <summary>
/// Finds the idle keys of the sections that all engines share. A key that some engines use is not idle, since it is
/// usual to set those beside engines that do not.
/// </summary>
internal sealed class SharedKeys(Scenario scenario, Node root, PolicyCatalogue policies)
{
    private const string OwnInEveryPhase = "every phase gives its own";

    private readonly IReadOnlyList<Node> _phases = root["phases"]?.AsList() ?? [];

    private bool HasClock => scenario.Run.Mode == RunMode.Timed;

    public IEnumerable<IdleKey> Idle() => [.. Data(), .. Workload(), .. Host(), .. Run()];

    private IEnumerable<IdleKey> Data()
    {
        IdleKey Key(string key, string reason)
        {
            Setting setting = Setting.Find(typeof(DataSettings), key)!;
            bool isChosen = setting.Differs(scenario.Data, scenario.Workload.Type.DefaultData);
            return new IdleKey(new Place("data", key), reason, isChosen);
        }

        foreach (string key in KeysOfPlainRows())
        {
            yield return Key(key, $"{scenario.Workload.Type.Name} describes its own tables");
        }

        foreach (UnusedKey unused in UnusedKeys.In(scenario.Data, policies))
        {
            yield return Key(unused.Setting.Key, unused.Reason);
        }

        // PostgreSQL compresses large values with a codec of its own.
        bool mayUsePglz = !AllEngines(engine => engine is not NonClusteredBTreeSettings { Heap.RowVersions: true });
        if (!mayUsePglz && AllEngines(engine => EngineCaveats.CodecKeys(engine, policies).Length == 0))
        {
            yield return Key("compressesTo", "no engine here compresses");
            yield return Key("codecs", "no engine here compresses");
        }

        if (AllEngines(engine => engine is BTreeSettings or HashTableSettings or RawSettings))
        {
            yield return Key("compactAfterLoad", "no engine here has runs to merge");
        }
    }

    private string[] KeysOfPlainRows()
    {
        string[] keys = ["secondaryIndexes", "valueDistribution", "valueSigma", "maxValueSize"];
        return scenario.Workload.Settings switch
        {
            LinkBenchSettings => [.. keys, "compressesTo", "codecs"],
            TransactionsSettings { Tables: var tables } =>
            [
                .. keys,
                .. tables.All(table => table.KeySize is not null) ? ["keySize"] : Array.Empty<string>(),
                .. tables.All(table => table.ValueSize is not null) ? ["valueSize"] : Array.Empty<string>(),
            ],
            _ => [],
        };
    }

    private IEnumerable<IdleKey> Workload()
    {
        Dictionary<string, string>[] reasons = [.. scenario.Phases.Select(UnusedIn)];
        foreach (Setting setting in Setting.Of(scenario.Workload.Settings.GetType()))
        {
            string key = setting.Key;
            int[] heirs = [.. Enumerable.Range(0, reasons.Length).Where(phase => OwnValue(phase, key) is null)];
            if (heirs.All(phase => reasons[phase].ContainsKey(key)))
            {
                string reason = heirs.Length == 0 ? OwnInEveryPhase : reasons[heirs[0]][key];
                bool isChosen =
                    scenario.Workload.Changes(setting) && !IsWhatCountModeDoes(key, scenario.Workload.Settings);
                yield return new IdleKey(new Place("workload", key), reason, isChosen);
            }
        }

        for (int phase = 0; phase < reasons.Length; phase++)
        {
            foreach ((string key, string reason) in reasons[phase].Where(one => OwnValue(phase, one.Key) is not null))
            {
                bool isChosen = !IsWhatCountModeDoes(key, scenario.Phases[phase].Workload);
                yield return new IdleKey(new Place("phases", $"{phase}", "workload", key), reason, isChosen);
            }
        }
    }

    private bool IsWhatCountModeDoes(string key, WorkloadSettings workload) =>
        !HasClock && key == "clients" && workload.Clients == 1;

    private Node? OwnValue(int phase, string key) => _phases.ElementAtOrDefault(phase)?["workload"]?[key];

    private Dictionary<string, string> UnusedIn(PhaseSpec phase)
    {
        Dictionary<string, string> reasons = UnusedKeys
            .In(phase.Workload, policies, HasClock)
            .ToDictionary(unused => unused.Setting.Key, unused => unused.Reason);

        // The rate and the clients can still decide how many operations there are, and which of them are writers'.
        bool hasPasses = phase.Workload is MixSettings { Passes: not null };
        if (!HasClock && !hasPasses && phase.Duration is null)
        {
            reasons["rate"] = UnusedKeys.NoClock;
        }

        if (!HasClock && !hasPasses && phase.Workload is not MixSettings { Writers: > 0 })
        {
            reasons["clients"] = UnusedKeys.NoClock;
        }

        return reasons;
    }

    private IEnumerable<IdleKey> Host()
    {
        HostSettings host = scenario.Host;
        var usual = new HostSettings();
        if (!HasClock)
        {
            yield return new IdleKey(new Place("host", "cores"), UnusedKeys.NoClock, host.Cores != usual.Cores);
        }

        if (AllEngines(engine => engine is RawSettings))
        {
            const string Reason = "raw has no cache, and its only CPU cost is callTime";
            yield return new IdleKey(new Place("host", "memory"), Reason, host.Memory is not null);
            yield return new IdleKey(new Place("host", "cache"), Reason, host.Cache is not null);
            yield return new IdleKey(new Place("host", "cpu"), Reason, host.Processor != usual.Processor);
        }
    }

    private IEnumerable<IdleKey> Run()
    {
        RunSettings run = scenario.Run;
        if (_phases.Count > 0 && _phases.All(phase => phase["warmup"] is not null))
        {
            yield return new IdleKey(new Place("run", "warmup"), OwnInEveryPhase, run.Warmup is not null);
        }

        static bool HasLength(Node phase) =>
            Place.Lengths.Any(key => phase[key] is { IsScalar: true } length && !Spelling.Same(length.Text, "auto"));
        if (_phases.Count > 0 && _phases.All(HasLength) && (run.Operations is not null || run.Duration is not null))
        {
            string key = run.Duration is null ? "operations" : "duration";
            yield return new IdleKey(new Place("run", key), OwnInEveryPhase, IsChosen: true);
        }
    }

    // Nothing is known of what a plug-in's engine reads.
    private bool AllEngines(Func<EngineSettings, bool> holds) =>
        scenario.Engines.All(engine =>
            engine.Settings.GetType().Assembly == typeof(StoreSettings).Assembly && holds(engine.Settings)
        );
}
