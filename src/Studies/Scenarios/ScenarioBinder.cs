using System.Text.Json;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Workloads;

namespace IndexSim.Studies;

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
        _binder = new Binder(HomeOf);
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
        data = _binder.Problems.Count == 0 ? workload!.Settings.Describe(data) : data;
        HostSettings host = _binder.Bind<HostSettings>(Section("host"), "host");
        RunSettings run = _binder.Bind<RunSettings>(Section("run"), "run");
        List<Named<EngineSettings>> engines = BindAll("engines", _components.BindEngine);
        List<Named<DeviceSettings>> devices = BindAll("devices", _components.BindDevice);
        List<PhaseSpec> phases = workload is null ? [] : BindPhases(workloadNode, workload, run, data);
        Requirements requirements = _binder.Bind<Requirements>(Section("requirements"), "requirements");
        Prices prices = _binder.Bind<Prices>(Section("prices"), "prices");
        Expectation[] expect =
        [
            .. (Section("expect")?.AsList() ?? []).Select((node, i) => _binder.Bind<Expectation>(node, $"expect[{i}]")),
        ];
        if (_binder.Problems.Count == 0)
        {
            string[] engineNames = [.. engines.Select(engine => engine.Name)];
            string[] deviceNames = [.. devices.Select(device => device.Name)];
            static string? Real(string? name, string[] known) => name is null ? null : Synonyms.Resolve(name, known);
            expect =
            [
                .. expect.Select(one =>
                    one with
                    {
                        Engine = Real(one.Engine, engineNames),
                        Over = Real(one.Over, engineNames),
                        Device = Real(one.Device, deviceNames),
                    }
                ),
            ];
            CheckNames(expect, engineNames, deviceNames, [.. phases.Select(phase => phase.Name)]);
        }

        // A phase repeats the workload's keys, and with them any mistake in those.
        return _binder.Problems.Count == 0
            ? new Scenario(header, data, workload!, host, engines, devices, run, phases, expect)
            {
                Requirements = requirements,
                Prices = prices,
                Notes = [.. Notes().Distinct()],
            }
            : throw new InputException([
                .. _binder
                    .Problems.DistinctBy(problem =>
                        (
                            problem.Origin,
                            problem.Path[Math.Max(0, problem.Path.IndexOf("workload", StringComparison.Ordinal))..],
                            problem.Message
                        )
                    )
                    .OrderBy(problem => problem.Origin.Line),
            ]);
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

    private List<PhaseSpec> BindPhases(
        Node workloadNode,
        Named<WorkloadSettings> workload,
        RunSettings run,
        DataSettings data
    )
    {
        IReadOnlyList<Node> nodes = Section("phases")?.AsList() ?? [];
        List<PhaseSpec> phases = [];
        if (nodes.Count > Limits.Phases)
        {
            _binder.Report(_root["phases"]!, "phases", $"The most phases allowed is {Limits.Phases:N0}.");
            return phases;
        }

        foreach ((int i, Node node) in nodes.DefaultIfEmpty(Node.EmptyObject((Section("run") ?? _root).Origin)).Index())
        {
            string path = nodes.Count == 0 ? "run" : $"phases[{i}]";
            PhaseSettings phase = _binder.Bind<PhaseSettings>(node, path, "workload");
            WorkloadSettings settings = node["workload"] is { } own
                ? _components.BindWorkload(InPhase(workloadNode, own.AsComponent()), $"{path}.workload")?.Settings
                    ?? workload.Settings
                : workload.Settings;
            RunLength length = phase.Operations is null && phase.Duration is null ? run : phase;
            string name = phase.Name ?? (nodes.Count <= 1 ? "main" : $"phase {i + 1}");
            if (phases.Exists(other => other.Name == name))
            {
                _binder.Report(node, path, $"Two phases are called \"{name}\". Give each a name of its own.");
            }

            if (run.Mode == RunMode.Count && length.Duration is not null && settings.Rate is null)
            {
                _binder.Report(
                    node["duration"] ?? Section("run")?["duration"] ?? node,
                    $"{path}.duration",
                    "Count mode has no clock. Give operations in place of a duration, or use timed mode."
                );
            }

            if (_binder.Problems.Count == 0 && settings.Schema() != workload.Settings.Schema())
            {
                _binder.Report(
                    node["workload"]!,
                    $"{path}.workload",
                    "Phases share one database, and this workload has other tables than the scenario's own."
                );
            }

            long? natural = _binder.Problems.Count == 0 ? settings.NaturalLength(data) : null;
            long? warmup = node["warmup"] is null ? run.Warmup : phase.Warmup;
            settings = settings is MixSettings mix ? mix with { Mix = mix.Mix.AsShares() } : settings;
            phases.Add(
                new PhaseSpec(
                    name,
                    settings,
                    warmup ?? (natural is null ? null : 0),
                    length.Operations ?? (length.Duration is null ? natural : null),
                    length.Duration
                )
                {
                    FillTo = phase.FillTo,
                }
            );
        }

        return phases;
    }

    // A phase that names another benchmark runs that one's operations, and inherits only the other keys that it has.
    private Node InPhase(Node workload, Node phase)
    {
        if (
            _registry.Find(phase["type"]?.Text ?? "") is not { } type
            || type == _registry.Find(workload["type"]?.Text ?? "mix")
        )
        {
            return workload.Under(phase);
        }

        bool IsInherited(string key) =>
            Setting.Find(type.SettingsType, key) is { } setting
            && (type.Name == "mix" || setting.Key is not ("mix" or "transactions"));
        return (workload with { Members = [.. workload.Members.Where(member => IsInherited(member.Key))] }).Under(
            phase
        );
    }

    // "10m" is a count here, but a time under the key beside it.
    private IEnumerable<string> Notes() =>
        from section in (Section("phases")?.AsList() ?? []).Prepend(Section("run"))
        let warmup = section?["warmup"]?.Text.Trim()
        where warmup is [.., 'm']
        select $"warmup counts operations, so \"{warmup}\" is read as millions of them, not as minutes. "
            + $"Write \"{warmup[..^1]}M\" if that is meant.";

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
            foreach (
                (string key, string? name, string[] known) in uses.Where(use =>
                    use.Name is not null && !use.Known.Contains(use.Name)
                )
            )
            {
                _binder.Report(
                    node[key]!,
                    $"expect[{i}].{key}",
                    $"Nothing in this scenario is called \"{name}\". {Spelling.Suggest(name!, known)}"
                );
            }
        }
    }

    private string? HomeOf(string key)
    {
        (string Place, Type Type)[] sections =
        [
            ("at the top level", typeof(ScenarioHeader)),
            .. ScenarioSection
                .All.Where(section =>
                    !section.IsList && (section.Name != "requirements" || !Spelling.Same(key, "rate"))
                )
                .Select(section => ($"under \"{section.Name}\"", section.Type)),
        ];
        Component[] owners =
        [
            .. _registry.Components.Where(component =>
                component.Model is null && Setting.Find(component.SettingsType, key) is not null
            ),
        ];
        return ScenarioSection.Keys.Any(section => Spelling.Same(section, key))
            ? "at the top level"
            : sections.FirstOrDefault(section => Setting.Find(section.Type, key) is not null).Place
                ?? (
                    owners.Length == 0 ? null
                    : owners[0].Kind == ComponentKind.Workload ? "under \"workload\""
                    : $"to the {Names.Dashed(owners[0].Kind)} "
                        + $"{string.Join(" or ", owners.Where(owner => owner.Kind == owners[0].Kind).Select(owner => owner.Name))}"
                );
    }
}
