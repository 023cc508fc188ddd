using System.Reflection;
using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Models;
using IndexSim.Workloads;

namespace IndexSim.Studies;

public enum ComponentKind
{
    Engine,
    Device,
    Workload,
}

/// <summary>Something that a scenario can name as a <c>type</c>: a general model, or a preset of one.</summary>
public sealed record Component(ComponentKind Kind, string Name, string Description, Type SettingsType)
{
    /// <summary>For a preset, the general model that it sets up.</summary>
    public string? Model { get; init; }

    /// <summary>For a preset, where each of its values comes from, by key.</summary>
    public IReadOnlyDictionary<string, string> Sources { get; init; } = new Dictionary<string, string>();

    internal Node Settings { get; init; } = Node.EmptyObject(new Origin(Name));

    /// <summary>For a named workload, the rows that it brings.</summary>
    internal Node Data { get; init; } = Node.EmptyObject(new Origin(Name));

    /// <summary>For a named engine, how its own options become settings.</summary>
    internal IVocabulary? Vocabulary { get; init; }

    /// <summary>The keys that it takes beside its settings.</summary>
    internal string[] OtherKeys =>
        Kind == ComponentKind.Device ? ["type", "name", DeviceFiles.LogKey]
        : Vocabulary is null ? ["type", "name"]
        : ["type", "name", "options"];

    /// <summary>The settings when a scenario gives none of its own.</summary>
    public object Defaults() => new Binder(_ => null).Bind(SettingsType, Settings, "");
}

/// <summary>The engines, devices and workloads that scenarios can use.</summary>
public sealed class Registry
{
    private readonly List<Component> _components = [];

    /// <summary>Starts with everything that is built in.</summary>
    public Registry()
    {
        Array.ForEach(
            [typeof(RawSettings).Assembly, typeof(DiskSettings).Assembly, typeof(MixSettings).Assembly],
            assembly => Add(assembly)
        );

        // A preset may build on another, so those of general models come first.
        IEnumerable<(string Name, Node Preset)> presets =
            from file in Bundle.Under("catalogue/")
            let name = Path.GetFileName(file.Path)
            select (name, NodeParser.Parse(file.Text, new Origin(name, IsPreset: true)));
        foreach ((string name, Node preset) in presets.OrderBy(one => Find(one.Preset["model"]!.Text) is null).ToList())
        {
            AddPreset(name, preset);
        }
    }

    public IReadOnlyList<Component> Components => _components;

    /// <summary>Registers an engine's, a device's or a workload's settings type under a name.</summary>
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
        Array.ForEach(found, one => Add(one.Type, one.Declared.Name, one.Declared.Description));
        return found.Length;
    }

    /// <summary>The type with this name, or else the one that it is a usual synonym of.</summary>
    public Component? Find(string name) =>
        Named(name) ?? Named(Synonyms.Resolve(name, _components.Select(component => component.Name)));

    private Component? Named(string name) => _components.Find(component => Spelling.Same(component.Name, name));

    private void Add(Type type, string name, string description)
    {
        ComponentKind kind = Activator.CreateInstance(type) switch
        {
            EngineSettings => ComponentKind.Engine,
            DeviceSettings => ComponentKind.Device,
            WorkloadSettings => ComponentKind.Workload,
            _ => throw new ArgumentException($"{type} is not the settings of an engine, a device or a workload."),
        };
        Add(new Component(kind, name, description, type));
    }

    private void Add(Component component) =>
        _components.Add(
            Named(component.Name) is null
                ? component
                : throw new ArgumentException($"The name {component.Name} is taken.")
        );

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
                Sources = groups
                    .SelectMany(group =>
                        group
                            .Without("source")
                            .Members.Select(member => KeyValuePair.Create(member.Key, group["source"]!.Text))
                    )
                    .UnionBy(model.Sources, source => source.Key)
                    .ToDictionary(),
                Vocabulary = preset["vocabulary"] is { } vocabulary
                    ? IVocabulary.Named(vocabulary.Text)
                    : model.Vocabulary,
                Data = model.Data.Under(preset["data"]),
            }
        );
    }
}
