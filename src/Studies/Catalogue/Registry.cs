using System.Reflection;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Devices;
using IndexSim.Models;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Tuning;
using IndexSim.Workloads;

namespace IndexSim.Studies;

/// <summary>The engines, devices, workloads and policies that scenarios can use.</summary>
public sealed class Registry
{
    // These were built in after plug-ins could be written. A plug-in that has one of their names must keep working, so
    // it takes the built-in's place.
    private static readonly string[] LaterTypes =
    [
        "btree-journal",
        "btree-mapped",
        "gdbm",
        "hash-indirect",
        "lmdb",
        "pgbench",
        "sqlite",
    ];

    private readonly List<Component> _components = [];
    private readonly HashSet<Component> _yielding = [];

    /// <summary>Starts with everything that is built in.</summary>
    public Registry()
    {
        Add(typeof(RawSettings).Assembly);
        Add(typeof(DiskSettings).Assembly);
        Add(typeof(MixSettings).Assembly);

        Dictionary<string, Node> presets = Bundle
            .Under("catalogue/")
            .Select(file => (Name: Path.GetFileName(file.Path), file.Text))
            .ToDictionary(file => file.Name, file => NodeParser.Parse(file.Text, new(file.Name, IsPreset: true)));

        // A preset may build on another, which has to be added before it.
        int Depth(Node preset) => presets.GetValueOrDefault(preset["model"]!.Text) is { } model ? Depth(model) + 1 : 0;
        foreach ((string name, Node preset) in presets.OrderBy(one => Depth(one.Value)))
        {
            AddPreset(name, preset);
        }

        _yielding = [.. _components.Where(component => LaterTypes.Contains(component.Name))];
    }

    /// <summary>The engines, devices and workloads.</summary>
    public IReadOnlyList<Component> Components => _components;

    internal PolicyCatalogue Policies { get; private set; } = PolicyCatalogue.BuiltIn;

    /// <summary>
    /// Registers the settings type of an engine, a device, a workload or a policy under a name. A policy's name has to
    /// be the one in its <see cref="ComponentAttribute"/>.
    /// </summary>
    public void Add<TSettings>(string name, string description)
        where TSettings : new() => Add(typeof(TSettings), name, description);

    /// <summary>
    /// Registers each type that has a <see cref="ComponentAttribute"/>, and returns how many there were.
    /// </summary>
    public int Add(Assembly assembly)
    {
        (Type Type, ComponentAttribute Declared)[] found =
        [
            .. from type in assembly.GetExportedTypes()
            let declared = type.GetCustomAttribute<ComponentAttribute>()
            where declared is not null
            orderby declared.Name
            select (type, declared),
        ];
        foreach ((Type type, ComponentAttribute declared) in found)
        {
            Add(type, declared.Name, declared.Description);
        }

        return found.Length;
    }

    /// <summary>The type with this name, or else the one that it is a usual synonym of.</summary>
    public Component? Find(string name) =>
        Named(name) ?? Named(Synonyms.Resolve(name, _components.Select(component => component.Name)));

    private Component? Named(string name) => _components.Find(component => Spelling.Same(component.Name, name));

    private void Add(Type type, string name, string description)
    {
        object? defaults = Activator.CreateInstance(type);
        if (defaults is PolicySettings policy)
        {
            AddPolicy(policy, name, description);
            return;
        }

        ComponentKind kind = defaults switch
        {
            EngineSettings => ComponentKind.Engine,
            DeviceSettings => ComponentKind.Device,
            WorkloadSettings => ComponentKind.Workload,
            _ => throw new ArgumentException($"{type} is not the settings of an engine, device, workload or policy."),
        };
        Add(new Component(kind, name, description, type));
    }

    private void AddPolicy(PolicySettings defaults, string name, string description)
    {
        // Results are written with no registry at hand, so a policy has to know its own name.
        if (defaults.Name != name)
        {
            throw new ArgumentException($"A policy called {name} needs a [Component] attribute with that name.");
        }

        Policies = Policies.With(new PolicyComponent(defaults, description));
    }

    private void Add(Component component)
    {
        if (Named(component.Name) is { } builtIn && _yielding.Remove(builtIn))
        {
            _components.Remove(builtIn);
        }

        if (Named(component.Name) is not null)
        {
            throw new ArgumentException($"The name {component.Name} is taken.");
        }

        _components.Add(component);
    }

    // A preset lists its settings in groups, each with the source of its values.
    private void AddPreset(string name, Node preset)
    {
        Component model = Find(preset["model"]!.Text)!;
        IReadOnlyList<Node> groups = preset["settings"]!.AsList();
        Add(
            new Component(model.Kind, name, preset["description"]!.Text, model.SettingsType)
            {
                Model = model.Model ?? model.Name,
                Settings = groups.Aggregate(model.Settings, (all, group) => all.Under(group.Without("source"))),
                LazySources = new(() =>
                    groups.SelectMany(SourcesIn).UnionBy(model.Sources, one => one.Key).ToDictionary()
                ),
                Vocabulary = preset["vocabulary"] is { } vocabulary
                    ? IVocabulary.Named(vocabulary.Text)
                    : model.Vocabulary,
                Data = model.Data.Under(preset["data"]),
                LazyDials = new(() => Dial.Of(preset["tunable"], model.Dials)),
            }
        );
    }

    private static IEnumerable<KeyValuePair<string, string>> SourcesIn(Node group) =>
        group.Without("source").Members.Select(member => KeyValuePair.Create(member.Key, group["source"]!.Text));
}
