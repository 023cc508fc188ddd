using System.Globalization;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Sets a value by its dotted path, for <c>--set</c> and sweeps. In a list, the next part of the path picks an item by
/// its number or name; if it is neither, the value goes to every item that has the key.
/// </summary>
internal sealed class Overrides(Registry registry)
{
    /// <summary>The origin of an axis that the command line gave.</summary>
    public const string SweepFlag = "--sweep";

    // Assumed to be longer than any real path, which has five or six keys at most.
    private const int MostKeys = 16;

    public static string[] KeysIn(string path) =>
        path.Replace('[', '.').Replace("]", "", StringComparison.Ordinal).Split('.');

    /// <summary>Applies the command line's assignments, so that nothing in the scenario undoes them.</summary>
    /// <param name="root">The scenario.</param>
    /// <param name="assignments">Each written <c>path=value</c>.</param>
    /// <param name="complete">Is applied to the scenario after each.</param>
    public Node ApplyAll(Node root, IEnumerable<string> assignments, Func<Node, Node> complete)
    {
        List<(string Path, Node Value)> applied = [];
        foreach (string assignment in assignments)
        {
            (string path, Node value) = Parse(assignment, root);
            root = WithoutKeysThatHide(value, complete(Apply(root, path, value)));
            applied.Add((path, value));
        }

        var precedence = new SweepPrecedence(this);
        return applied.Aggregate(root, (all, one) => precedence.Protect(all, one.Path, one.Value));
    }

    public Node Apply(Node root, string assignment)
    {
        (string path, Node value) = Parse(assignment, root);
        return Apply(root, path, value);
    }

    public Node Apply(Node root, string path, Node value)
    {
        string[] keys = KeysIn(path);
        if (keys.Length > MostKeys || keys.Contains(""))
        {
            throw Problem(value, path, "This is not a path. Join keys with dots, as in host.cache.");
        }

        if (keys is [var section, _, ..] && (Spelling.Same(section, "engines") || Spelling.Same(section, "devices")))
        {
            Node list = root[section] ?? ScenarioBinder.DefaultList(Spelling.Plain(section), root.Origin);
            root = root.With(section, Node.List(list.AsList().Select(item => item.AsComponent()), list.Origin));
        }

        // A sweep's own keys are paths, so their dots do not lead any deeper.
        if (Spelling.Same(keys[0], "sweep") && keys.Length > 1)
        {
            keys = [keys[0], string.Join('.', keys[1..])];
        }

        return Set(root, keys, value, path);
    }

    /// <summary>Every place at which a path would set a value. A path that cannot be used has none.</summary>
    public IReadOnlyList<Place> Places(Node root, string path)
    {
        Node marker = Node.EmptyObject(root.Origin);
        try
        {
            return [.. PlacesOf(marker, Apply(root, path, marker), new Place())];
        }
        catch (InputException)
        {
            return [];
        }
    }

    private static IEnumerable<Place> PlacesOf(Node marker, Node node, Place place)
    {
        if (ReferenceEquals(node, marker))
        {
            return [place];
        }

        IEnumerable<(string Key, Node Value)> items = node.Items.Select((item, i) => ($"{i}", item));
        return node
            .Members.Concat(items)
            .Where(inner => !inner.Value.IsScalar)
            .SelectMany(inner => PlacesOf(marker, inner.Value, place.Inner(inner.Key)));
    }

    private static string? NameOf(Node item) => (DeviceFiles.Flatten(item)["name"] ?? item["type"])?.Text;

    private static InputException Problem(Node value, string path, string message) =>
        new([new InputProblem(value.Origin, Spelling.Shorten(path), message)]);

    private (string Path, Node Value) Parse(string assignment, Node root)
    {
        var origin = new Origin(assignment.StartsWith("sweep.", StringComparison.Ordinal) ? SweepFlag : "--set");
        string[] sides = assignment.Split('=', 2, StringSplitOptions.TrimEntries);
        if (sides is not [{ Length: > 0 } path, { Length: > 0 } value])
        {
            throw new InputException(
                origin,
                $"Cannot use \"{Spelling.Shorten(assignment)}\". Write path=value, as in --set host.cache=8GiB."
            );
        }

        return (new KeySpeller(registry).RespellPath(path, root), NodeParser.ParseArgument(value, origin));
    }

    // A key beside an engine's type wins over its options, so it has to make way for an option that has just been set.
    private Node WithoutKeysThatHide(Node value, Node root)
    {
        Node Uncovered(Node engine)
        {
            if (engine["options"] is not { IsObject: true } given || TypeOf(engine)?.Vocabulary is not { } vocabulary)
            {
                return engine;
            }

            var options = new EngineOptions(given, "options", new Binder(_ => null));
            vocabulary.Translate(options);
            bool IsNew(Node? node) => ReferenceEquals(node?.Origin, value.Origin);
            IEnumerable<string> translated = options
                .Settings.Members.Where(one => IsNew(one.Value))
                .Select(one => one.Key);
            return engine.Without([.. translated.Where(key => !IsNew(engine[key]))]);
        }

        return root["engines"] is { Items.Count: > 0 } engines
            ? root.With("engines", engines with { Items = [.. engines.Items.Select(Uncovered)] })
            : root;
    }

    private Node Set(Node? node, string[] keys, Node value, string path)
    {
        if (keys.Length == 0)
        {
            return value;
        }

        if (node?.Kind == System.Text.Json.JsonValueKind.Array)
        {
            return SetInList(node, keys, value, path);
        }

        node = node?.AsComponent() is { IsObject: true } existing ? existing : Node.EmptyObject(value.Origin);

        // A run has one length, so a new one replaces the old of either kind.
        if (keys.Length == 1 && Place.IsLength(keys[0]))
        {
            node = node.Without(Place.Lengths);
        }

        // An option that is set for an engine is meant for all its column families.
        node = FamilyOptions.ChangeOwn(node, keys[0], family => Set(family, keys, value, path));
        return node.With(keys[0], Set(node[keys[0]], keys[1..], value, path));
    }

    private Node SetInList(Node list, string[] keys, Node value, string path)
    {
        Node SetIn(bool[] picked, string[] rest) =>
            list with
            {
                Items = [.. list.Items.Select((item, i) => picked[i] ? Set(item, rest, value, path) : item)],
            };

        string key = keys[0];
        if (int.TryParse(key, CultureInfo.InvariantCulture, out int number))
        {
            bool[] numbered = [.. list.Items.Select((_, i) => i == number)];
            return numbered.Contains(true)
                ? SetIn(numbered, keys[1..])
                : throw Problem(value, path, $"The list has {list.Items.Count} items, numbered from 0.");
        }

        bool[] named = keys.Length > 1 ? ItemsCalled(key, list) : [];
        if (named.Contains(true))
        {
            return SetIn(named, keys[1..]);
        }

        bool[] withKey = [.. list.Items.Select(item => Has(item, key) ?? true)];
        if (withKey.Contains(true))
        {
            return SetIn(withKey, keys);
        }

        string suggestion = Spelling.Suggest(key, list.Items.SelectMany(item => KeysOf(item) ?? []));
        throw Problem(value, path, $"Nothing in the list has this key. {suggestion}");
    }

    // For each item, whether a word is its name. An item with no name of its own goes by any name of its type.
    private bool[] ItemsCalled(string word, Node list)
    {
        bool[] byName = [.. list.Items.Select(item => NameOf(item) == word)];
        bool isKey = list.Items.Any(item => Has(item, word) is true);
        if (byName.Contains(true) || isKey || registry.Find(word) is not { } type)
        {
            return byName;
        }

        return [.. list.Items.Select(item => DeviceFiles.Flatten(item)["name"] is null && TypeOf(item) == type)];
    }

    private Component? TypeOf(Node item) =>
        DeviceFiles.Flatten(item)["type"] is { } type ? registry.Find(type.Text) : null;

    private bool? Has(Node item, string key) => KeysOf(item)?.Any(known => Spelling.Same(known, key));

    private IEnumerable<string>? KeysOf(Node item) =>
        TypeOf(item) is { } component
            ? Setting.Of(component.SettingsType).Select(setting => setting.Key).Concat(component.OtherKeys)
            : null;
}
