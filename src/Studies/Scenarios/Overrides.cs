using System.Globalization;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Sets a value by its dotted path, for <c>--set</c> and sweeps. In a list, the next part of the path picks an item by
/// its number or name; if it is neither, the value goes to every item that has the key.
/// </summary>
internal sealed class Overrides(Registry registry)
{
    // Assumed to be longer than any real path, which has five or six keys at most.
    private const int MostKeys = 16;

    private static readonly string[] Lengths = ["operations", "duration"];

    public Node Apply(Node root, string assignment)
    {
        var origin = new Origin(assignment.StartsWith("sweep.", StringComparison.Ordinal) ? "--sweep" : "--set");
        string[] sides = assignment.Split('=', 2, StringSplitOptions.TrimEntries);
        if (sides is not [{ Length: > 0 } path, { Length: > 0 } value])
        {
            throw new InputException(
                origin,
                $"Cannot use \"{Spelling.Shorten(assignment)}\". Write path=value, as in --set host.cache=8GiB."
            );
        }

        string realPath = new KeySpeller(registry).RespellPath(path, root);
        return Apply(root, realPath, NodeParser.ParseArgument(value, origin));
    }

    public Node Apply(Node root, string path, Node value)
    {
        string[] keys = path.Replace('[', '.').Replace("]", "", StringComparison.Ordinal).Split('.');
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

    private static string? NameOf(Node item) => (DeviceFiles.Flatten(item)["name"] ?? item["type"])?.Text;

    private static InputException Problem(Node value, string path, string message) =>
        new([new InputProblem(value.Origin, Spelling.Shorten(path), message)]);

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
        if (keys.Length == 1 && Lengths.Any(length => Spelling.Same(length, keys[0])))
        {
            node = node.Without(Lengths);
        }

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
