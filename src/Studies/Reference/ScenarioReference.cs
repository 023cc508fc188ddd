using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Reference;

/// <summary>Lists the keys that a scenario can have, straight from the declarations of the settings.</summary>
public static class ScenarioReference
{
    /// <summary>The top of a scenario, and each section whose keys do not depend on a type.</summary>
    public static IReadOnlyList<KeyListing> Sections =>
        field ??= [.. ScenarioSection.All.Prepend(ScenarioSection.Top).Select(Of)];

    /// <summary>Each key, choice or type that has other names, with those names.</summary>
    public static IEnumerable<(string Name, IReadOnlyList<string> Others)> Synonyms =>
        Reading.Synonyms.Table.Select(row => (row[0], (IReadOnlyList<string>)row[1..]));

    /// <summary>The keys that an engine, device or workload may have beside its type and its settings.</summary>
    internal static IReadOnlyDictionary<string, string> OtherKeyMeanings { get; } =
        new Dictionary<string, string>
        {
            ["name"] = "Its name in results. By default, its type.",
            ["options"] = "For a named engine, options in its own vocabulary.",
            [DeviceFiles.LogKey] = "Another device, which takes the write-ahead log.",
            [DeviceFiles.ColdKey] = "Another device, which takes an LSM tree's deepest levels.",
        };

    /// <summary>Every key of one engine, device or workload.</summary>
    public static KeyListing Of(Component component)
    {
        List<ListedKey> keys = [];
        foreach (ListedKey key in KeysOf(component.Defaults()))
        {
            string outermost = key.Key.Split('.')[0];
            keys.Add(key with { Source = component.Sources.GetValueOrDefault(outermost) });
        }

        foreach (string key in component.OtherKeys.Where(OtherKeyMeanings.ContainsKey))
        {
            keys.Add(new ListedKey(key, "", OtherKeyMeanings[key]));
        }

        string preset = component.Model is null ? "" : $". A preset of {component.Model}";
        return new KeyListing(component.Name, component.Description + preset, keys);
    }

    /// <summary>The keys of the general models of one kind. A key that several share is listed once.</summary>
    public static IReadOnlyList<KeyListing> OfModels(Registry registry, ComponentKind kind)
    {
        Component[] models = [.. registry.Components.Where(one => one.Kind == kind && one.Model is null)];
        IEnumerable<KeyUse[]> usesByKey = models
            .SelectMany(model => KeysOf(model.Defaults()).Select(key => new KeyUse(model.Name, key)))
            .GroupBy(use => (use.Key.DeclaredBy, use.Key.Key), (_, uses) => uses.ToArray());
        return
        [
            .. usesByKey
                .OrderByDescending(uses => uses.Length)
                .GroupBy(uses => Owners(uses, kind, models.Length), Merged)
                .Select(shared => new KeyListing(shared.Key, "", [.. shared])),
        ];
    }

    /// <summary>Every policy, family by family.</summary>
    public static IReadOnlyList<PolicyListing> Policies(Registry registry) =>
        [.. registry.Policies.All.OrderBy(policy => policy.Defaults.Family).Select(Of)];

    /// <summary>The refusal of a name that is no type, no bundled scenario and none of some other names.</summary>
    public static InputException UnknownName(string name, Registry registry, IEnumerable<string> otherNames)
    {
        string[] known =
        [
            .. registry.Components.Select(component => component.Name),
            .. registry.Policies.All.Select(policy => policy.Name),
            .. Bundle.Scenarios.Select(scenario => scenario.Name),
            .. otherNames,
        ];
        return new InputException(new Origin(name), $"Nothing has this name. {Spelling.Suggest(name, known)}");
    }

    internal static string Meaning(Setting setting)
    {
        IEnumerable<string> policies = PolicyCatalogue.BuiltIn.For(setting).Select(policy => policy.Name);
        string choices = string.Join(", ", setting.Choices.Union(policies));
        return choices.Length == 0
            ? setting.Declared.Description
            : $"{setting.Declared.Description} One of: {choices}.";
    }

    private static KeyListing Of(ScenarioSection section) =>
        new(section.Name, section.Description, KeysOf(section.Defaults()));

    private static PolicyListing Of(PolicyComponent policy)
    {
        PolicySettings defaults = policy.Defaults;
        string results = defaults.ComparedWith is { } judge
            ? $"Its results have been compared with {judge}."
            : "Its results have not been compared with a real system.";
        string miniatures = defaults.MiniatureError is { } error
            ? FormattableString.Invariant(
                $" Its miniatures at scale 32 were within {100 * error:0}% of full-size runs."
            )
            : " Its miniatures have not been compared with full-size runs.";
        var listing = new KeyListing(policy.Name, policy.Description, KeysOf(defaults));
        return new PolicyListing(defaults.Family, listing, results + miniatures);
    }

    private static List<ListedKey> KeysOf(object settings, string prefix = "")
    {
        List<ListedKey> keys = [];
        foreach (Setting setting in Setting.Of(settings.GetType()))
        {
            string path = prefix + setting.Key;
            string usual = setting.IsGroup ? "" : Spelling.Shorten(setting.Text(settings));
            keys.Add(new ListedKey(path, usual, Meaning(setting)) { DeclaredBy = setting.Group });
            if (setting.IsGroup)
            {
                keys.AddRange(KeysOf(setting.Get(settings)!, $"{path}."));
            }
            else if (setting.ItemType is { } item)
            {
                keys.AddRange(KeysOf(Activator.CreateInstance(item)!, $"{path}[]."));
            }
        }

        return keys;
    }

    private static string Owners(KeyUse[] uses, ComponentKind kind, int modelCount)
    {
        string noun = Names.Dashed(kind);
        if (uses.Length == modelCount)
        {
            return $"every {noun}";
        }

        string models = ModelsOf(uses);
        return uses.Length > 1 ? $"{noun}s {models}" : $"{noun} {models}";
    }

    // One key for all its uses, whose default is the usual value and then the exceptions.
    private static ListedKey Merged(KeyUse[] uses)
    {
        IGrouping<string, KeyUse>[] byDefault =
        [
            .. uses.GroupBy(use => use.Key.Default).OrderByDescending(same => same.Count()),
        ];
        IEnumerable<string> exceptions = byDefault.Skip(1).Select(same => $"{same.Key} in {ModelsOf(same)}");
        return uses[0].Key with { Default = string.Join("; ", exceptions.Prepend(byDefault[0].Key)) };
    }

    private static string ModelsOf(IEnumerable<KeyUse> uses) => string.Join(", ", uses.Select(use => use.Model));

    private sealed record KeyUse(string Model, ListedKey Key);
}
