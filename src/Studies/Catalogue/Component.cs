using System.Runtime.CompilerServices;
using IndexSim.Core;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Settings;
using IndexSim.Studies.Tuning;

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
    // A sweep asks for the defaults at every point. They are kept outside the record, whose copies may differ.
    private static readonly ConditionalWeakTable<Component, object> BoundDefaults = [];

    private static readonly Lazy<IReadOnlyDictionary<string, string>> NoSources = new(new Dictionary<string, string>());
    private static readonly Lazy<IReadOnlyList<Dial>> NoDials = new(() => []);

    /// <summary>For a preset, the general model that it sets up.</summary>
    public string? Model { get; init; }

    /// <summary>For a preset, where each of its values comes from, by key.</summary>
    public IReadOnlyDictionary<string, string> Sources
    {
        get => LazySources.Value;
        init => LazySources = new(value);
    }

    internal Node Settings { get; init; } = Node.EmptyObject(new Origin(Name));

    /// <summary>For a named workload, the rows that it brings.</summary>
    internal Node Data { get; init; } = Node.EmptyObject(new Origin(Name));

    /// <summary>For a named engine, how its own options become settings.</summary>
    internal IVocabulary? Vocabulary { get; init; }

    /// <summary>For a named engine, the options that may be tuned.</summary>
    internal IReadOnlyList<Dial> Dials => LazyDials.Value;

    // Few commands need these two, so a preset's are read when they are asked for.
    internal Lazy<IReadOnlyDictionary<string, string>> LazySources { get; init; } = NoSources;

    internal Lazy<IReadOnlyList<Dial>> LazyDials { get; init; } = NoDials;

    /// <summary>The keys that it takes beside its settings.</summary>
    internal string[] OtherKeys =>
        this switch
        {
            { Kind: ComponentKind.Device } => ["type", "name", .. DeviceFiles.SideKeys],
            { Vocabulary: not null } => ["type", "name", "options"],
            _ => ["type", "name"],
        };

    /// <summary>The <see cref="Defaults"/>, bound only once.</summary>
    internal object SharedDefaults => BoundDefaults.GetValue(this, component => component.Defaults());

    /// <summary>For a workload, the data when a scenario gives none of its own.</summary>
    internal DataSettings DefaultData => new Binder(_ => null).Bind<DataSettings>(Data, "");

    /// <summary>The settings when a scenario gives none of its own.</summary>
    public object Defaults() => new Binder(_ => null).Bind(SettingsType, Settings, "");
}
