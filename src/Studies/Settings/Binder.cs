using System.Collections;
using System.Text.Json;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Settings;

/// <summary>
/// Fills settings objects from nodes, collecting every problem and noting where each value came from.
/// </summary>
/// <param name="homeOf">Says where a key belongs that was found in the wrong place.</param>
internal sealed class Binder(Func<string, string?> homeOf)
{
    public List<InputProblem> Problems { get; } = [];

    public Dictionary<string, Origin> Origins { get; } = [];

    /// <summary>Every price above zero, as it was written.</summary>
    public List<(Node Value, string Path)> PricesGiven { get; } = [];

    public PolicyCatalogue Policies { get; init; } = PolicyCatalogue.BuiltIn;

    public static string Join(string path, string key) => path.Length == 0 ? key : $"{path}.{key}";

    public void Report(Node node, string path, string message) =>
        Problems.Add(new InputProblem(node.Origin, path, message));

    public T Bind<T>(Node? node, string path, params string[] otherKeys) => (T)Bind(typeof(T), node, path, otherKeys);

    /// <summary>
    /// Makes a settings object. <paramref name="otherKeys"/> are allowed, and left for the caller to read.
    /// </summary>
    public object Bind(Type type, Node? node, string path, params string[] otherKeys)
    {
        object settings = Activator.CreateInstance(type)!;
        if (node is null || node.Kind == JsonValueKind.Null || !Expect(node, path))
        {
            return settings;
        }

        int problemsBefore = Problems.Count;
        HashSet<string> seen = [];
        foreach ((string key, Node value) in node.Members)
        {
            if (!seen.Add(Spelling.Plain(key)))
            {
                Report(value, Join(path, key), "This key is given twice, in one spelling or two. Remove one.");
            }
            else if (Setting.Find(type, key) is { } setting)
            {
                Assign(settings, setting, value, Join(path, setting.Key));
            }
            else if (!otherKeys.Any(other => Spelling.Same(other, key)))
            {
                Report(
                    value,
                    Join(path, Spelling.Shorten(key)),
                    "Unknown key. " + Advise(key, [.. Setting.Of(type).Select(known => known.Key), .. otherKeys])
                );
            }
        }

        // Values that could not be read are still at their defaults, so checking them against each other would mislead.
        if (Problems.Count == problemsBefore)
        {
            Check(settings, node, path);
        }

        return settings;
    }

    public bool Expect(Node node, string path)
    {
        if (!node.IsObject)
        {
            Report(node, path, $"Expected an object, {{ \"key\": value }}, but found {node.Describe()}.");
        }

        return node.IsObject;
    }

    private string Advise(string key, string[] known)
    {
        if (homeOf(key) is { } home)
        {
            return $"It belongs {home}.";
        }

        string? real = Synonyms.Of(key).FirstOrDefault(name => homeOf(name) is not null);
        return real is null ? Spelling.Suggest(key, known) : $"If it means \"{real}\", it belongs {homeOf(real)}.";
    }

    private void Assign(object settings, Setting setting, Node node, string path)
    {
        if (node.Kind == JsonValueKind.Null)
        {
            return;
        }

        Origins[path] = node.Origin;
        if (setting.ItemType is { } itemType)
        {
            setting.Set(settings, BindList(setting, itemType, node, path));
        }
        else if (setting.PolicyFamily is not null)
        {
            new PolicyBinder(this).Assign(settings, setting, node, path);
        }
        else if (setting.IsGroup)
        {
            setting.Set(settings, Bind(setting.Type, node, path));
        }
        else
        {
            AssignScalar(settings, setting, node, path);
        }
    }

    private IList BindList(Setting setting, Type itemType, Node node, string path)
    {
        var items = (IList)Activator.CreateInstance(typeof(List<>).MakeGenericType(itemType))!;
        foreach (Node item in node.AsList())
        {
            items.Add(Bind(itemType, item, $"{path}[{items.Count}]"));
        }

        if (items.Count > setting.Declared.Max)
        {
            Report(node, path, $"The list has {items.Count} items, and the most allowed is {setting.Declared.Max}.");
        }

        return items;
    }

    public void AssignScalar(object settings, Setting setting, Node node, string path)
    {
        if (!node.IsScalar)
        {
            string hint = node.IsObject ? "" : " To try several values, list them under \"sweep\".";
            Report(node, path, $"Expected one value, but found {node.Describe()}.{hint}");
            return;
        }

        try
        {
            bool isAutomatic = setting.IsOptional && Spelling.Same(node.Text, "auto");
            setting.Set(settings, isAutomatic ? null : ValueReader.Read(setting, node));
            if (setting.Declared.Kind == FigureKind.Money && setting.Get(settings) is > 0.0)
            {
                PricesGiven.Add((node, path));
            }
        }
        catch (FormatException error)
        {
            Report(node, path, $"Cannot use {node.Describe()}. {error.Message}");
        }
    }

    private void Check(object settings, Node node, string path)
    {
        IEnumerable<ICheckedSettings> owners = Setting.Owners(settings).OfType<ICheckedSettings>();
        foreach (SettingProblem problem in owners.SelectMany(owner => owner.Check()))
        {
            Report(node[problem.Property] ?? node, Join(path, Names.Camel(problem.Property)), problem.Message);
        }
    }
}
