using System.Text.Json;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Notes;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Scenarios;

/// <summary>Turns a scenario's nodes into a <see cref="Scenario"/>, and checks that its sections agree.</summary>
internal sealed class ScenarioBinder
{
    private readonly Registry _registry;
    private readonly Node _root;
    private readonly Binder _binder;
    private readonly ComponentBinder _components;

    public ScenarioBinder(Registry registry, Node root)
    {
        _registry = registry;
        _root = root;
        _binder = new Binder(HomeOf) { Policies = registry.Policies };
        _components = new ComponentBinder(registry, _binder, Path.GetDirectoryName(root.Origin.Source) ?? "");
    }

    public IReadOnlyDictionary<string, Origin> Origins => _binder.Origins;

    /// <summary>The engines or devices of a scenario that names none.</summary>
    public static Node DefaultList(string section, Origin origin) =>
        Node.List(
            section == "engines"
                ? [Node.String("btree-clustered", origin), Node.String("lsm-leveled", origin)]
                : [Node.String("nvme-ssd", origin)],
            origin
        );

    public Scenario Bind()
    {
        ScenarioHeader header = _binder.Bind<ScenarioHeader>(_root, "", [.. ScenarioSection.Keys, "$schema"]);
        Node workloadNode = (Section("workload") ?? Node.EmptyObject(_root.Origin)).AsComponent();
        Named<WorkloadSettings>? workload = _components.BindWorkload(workloadNode, "workload");
        DataSettings data = _binder.Bind<DataSettings>(
            workload?.Type.Data.Under(Section("data")) ?? Section("data"),
            "data"
        );
        DataSettings givenData = data;
        if (_binder.Problems.Count == 0)
        {
            data = workload!.Settings.Describe(data);
        }

        HostSettings host = _binder.Bind<HostSettings>(Section("host"), "host");
        RunSettings run = _binder.Bind<RunSettings>(Section("run"), "run");
        List<Named<EngineSettings>> engines = BindAll("engines", _components.BindEngine);
        List<Named<DeviceSettings>> devices = BindAll("devices", _components.BindDevice);
        List<PhaseSpec> phases = [];
        if (workload is not null)
        {
            var defaults = new PhaseDefaults(workloadNode, workload.Settings, Section("run"), run, data);
            phases = new PhaseBinder(_registry, _binder, _components, defaults).Bind(Section("phases"), _root);
        }

        Requirements requirements = _binder.Bind<Requirements>(Section("requirements"), "requirements");
        Prices prices = _binder.Bind<Prices>(Section("prices"), "prices");
        prices = prices with { Currency = CurrencyChoice.Settle(_binder, Section("prices")?["currency"]) };
        Purchase purchase = _binder.Bind<Purchase>(Section("purchase"), "purchase");
        Expectation[] expect = BindExpectations(
            [.. engines.Select(engine => engine.Name)],
            [.. devices.Select(device => device.Name)],
            [.. phases.Select(phase => phase.Name)]
        );
        if (_binder.Problems.Count > 0)
        {
            throw new InputException([.. DistinctProblems().OrderBy(problem => problem.Origin.Line)]);
        }

        return new Scenario(header, data, workload!, host, engines, devices, run, phases, expect)
        {
            Requirements = requirements,
            Prices = prices,
            Purchase = purchase,
            Notes =
            [
                .. phases.SelectMany(phase => phase.Workload.Notes()).Distinct(),
                .. Notes().Distinct(),
                .. IdleKey.Notes(ReplacedKeys(givenData, data)),
            ],
        };
    }

    private Node? Section(string name) => _root[name] is { Kind: not JsonValueKind.Null } node ? node : null;

    private List<Named<T>> BindAll<T>(string section, Func<Node, string, Named<T>?> bind)
    {
        Node list = Section(section) ?? DefaultList(section, _root.Origin);
        List<Named<T>> all = [];
        HashSet<string> names = [];
        if (list.AsList().Count is 0 or > Limits.Cases)
        {
            _binder.Report(list, section, $"List from 1 to {Limits.Cases:N0} {section}.");
            return all;
        }

        foreach ((int i, Node node) in list.AsList().Index())
        {
            if (bind(node.AsComponent(), $"{section}[{i}]") is { } named)
            {
                if (!names.Add(named.Name))
                {
                    _binder.Report(
                        node,
                        $"{section}[{i}]",
                        $"Two {section} are called \"{named.Name}\". Give each a \"name\" of its own."
                    );
                }

                all.Add(named);
            }
        }

        return all;
    }

    private Expectation[] BindExpectations(string[] engines, string[] devices, string[] phases)
    {
        IReadOnlyList<Node> nodes = Section("expect")?.AsList() ?? [];
        Expectation[] expect = [.. nodes.Select((node, i) => BindExpectation(node, $"expect[{i}]"))];
        if (_binder.Problems.Count > 0)
        {
            return expect;
        }

        static string? Real(string? name, string[] known) => name is null ? null : Synonyms.Resolve(name, known);
        Expectation WithRealNames(Expectation one) =>
            one with
            {
                Engine = Real(one.Engine, engines),
                Over = Real(one.Over, engines),
                Device = Real(one.Device, devices),
            };

        expect = [.. expect.Select(WithRealNames)];
        CheckNames(expect, engines, devices, phases);
        return expect;
    }

    private Expectation BindExpectation(Node node, string path)
    {
        const string Key = "knownMiss";
        if (node[Key] is not { IsObject: true } miss)
        {
            return _binder.Bind<Expectation>(node, path);
        }

        MissBand band = _binder.Bind<MissBand>(miss, Binder.Join(path, Key));
        return _binder.Bind<Expectation>(node.Without(Key), path) with { KnownMiss = band.Cause, Band = band };
    }

    // A phase repeats the workload's keys, and with them any mistake in those.
    private IEnumerable<InputProblem> DistinctProblems()
    {
        static string FromWorkloadOn(string path) =>
            path[Math.Max(0, path.IndexOf("workload", StringComparison.Ordinal))..];
        return _binder.Problems.DistinctBy(problem => (problem.Origin, FromWorkloadOn(problem.Path), problem.Message));
    }

    // "10m" is a count here, but a time under the key beside it.
    private IEnumerable<string> Notes() =>
        from section in (Section("phases")?.AsList() ?? []).Prepend(Section("run"))
        let warmup = section?["warmup"]?.Text.Trim()
        where warmup is [.., 'm']
        select $"warmup counts operations, so \"{warmup}\" is read as millions of them, not as minutes. "
            + $"Write \"{warmup[..^1]}M\" if that is meant.";

    // A trace, for example, has as many rows as it has keys.
    private IEnumerable<IdleKey> ReplacedKeys(DataSettings given, DataSettings described) =>
        from setting in Setting.Of(typeof(DataSettings))
        where Section("data")?[setting.Key] is not null && setting.Differs(given, described)
        select new IdleKey(new Place("data", setting.Key), "the workload brings its own rows", IsChosen: true);

    private void CheckNames(Expectation[] expect, string[] engines, string[] devices, string[] phases)
    {
        foreach ((int i, Node node) in (Section("expect")?.AsList() ?? []).Index())
        {
            (string Key, string? Name, string[] Known)[] uses =
            [
                ("engine", expect[i].Engine, engines),
                ("over", expect[i].Over, engines),
                ("device", expect[i].Device, devices),
                ("phase", expect[i].Phase, phases),
                ("overPhase", expect[i].OverPhase, phases),
            ];
            foreach ((string key, string? name, string[] known) in uses)
            {
                if (name is not null && !known.Contains(name))
                {
                    string message = $"Nothing in this scenario is called \"{name}\". {Spelling.Suggest(name, known)}";
                    _binder.Report(node[key]!, $"expect[{i}].{key}", message);
                }
            }
        }
    }

    // Where a key belongs, in words that follow "It belongs".
    private string? HomeOf(string key)
    {
        bool isSection = ScenarioSection.Keys.Any(section => Spelling.Same(section, key));
        if (isSection || Setting.Find(typeof(ScenarioHeader), key) is not null)
        {
            return "at the top level";
        }

        // A stray rate is more likely the workload's than the requirements'.
        foreach (ScenarioSection section in ScenarioSection.All.Where(section => !section.IsList))
        {
            bool isRequiredRate = section.Name == "requirements" && Spelling.Same(key, "rate");
            if (!isRequiredRate && Setting.Find(section.Type, key) is not null)
            {
                return $"under \"{section.Name}\"";
            }
        }

        return ModelsWith(key);
    }

    private string? ModelsWith(string key)
    {
        Component[] owners =
        [
            .. _registry.Components.Where(one => one.Model is null && Setting.Find(one.SettingsType, key) is not null),
        ];
        if (owners.Length == 0)
        {
            return null;
        }

        ComponentKind kind = owners[0].Kind;
        string names = string.Join(" or ", owners.Where(owner => owner.Kind == kind).Select(owner => owner.Name));
        return kind == ComponentKind.Workload ? "under \"workload\"" : $"to the {Names.Dashed(kind)} {names}";
    }
}
