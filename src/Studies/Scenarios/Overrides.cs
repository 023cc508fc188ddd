using System.Globalization;

namespace IndexSim.Studies;

/// <summary>
/// Sets a value by its dotted path, for <c>--set</c> and sweeps. In a list, the next part of the path picks an item by
/// its number or name; if it is neither, the value goes to every item that has the key.
/// </summary>
internal sealed class Overrides(Registry registry)
{
    private static readonly string[] Lengths = ["operations", "duration"];

    public Node Apply(Node root, string assignment)
    {
        var origin = new Origin(assignment.StartsWith("sweep.", StringComparison.Ordinal) ? "--sweep" : "--set");
        string[] sides = assignment.Split('=', 2, StringSplitOptions.TrimEntries);
        return sides is [{ Length: > 0 } path, { Length: > 0 } value]
            ? Apply(root, new KeySpeller(registry).RespellPath(path, root), NodeParser.ParseArgument(value, origin))
            : throw new InputException(
                origin,
                $"Cannot use \"{Spelling.Shorten(assignment)}\". Write path=value, as in --set host.cache=8GiB."
            );
    }

    public Node Apply(Node root, string path, Node value)
    {
        string[] keys = path.Replace('[', '.').Replace("]", "", StringComparison.Ordinal).Split('.');
        if (keys.Length > 16 || keys.Contains(""))
        {
            throw Problem(value, path, "This is not a path. Join keys with dots, as in host.cache.");
        }

        if (keys is [var section, _, ..] && (Spelling.Same(section, "engines") || Spelling.Same(section, "devices")))
        {
            Node list = root[section] ?? ScenarioBinder.DefaultList(Spelling.Plain(section), root.Origin);
            root = root.With(section, Node.List(list.AsList().Select(item => item.AsComponent()), list.Origin));
        }

        // A sweep's own keys are paths, so their dots do not lead any deeper.
        return Set(
            root,
            Spelling.Same(keys[0], "sweep") && keys.Length > 1 ? [keys[0], string.Join('.', keys[1..])] : keys,
            value,
            path
        );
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
        bool isNumber = int.TryParse(keys[0], CultureInfo.InvariantCulture, out int number);
        bool[] picked =
        [
            .. list.Items.Select((item, i) => isNumber ? i == number : keys.Length > 1 && NameOf(item) == keys[0]),
        ];
        if (
            !picked.Contains(true)
            && keys.Length > 1
            && registry.Find(keys[0]) is { } type
            && !list.Items.Any(item => Has(item, keys[0]) is true)
        )
        {
            // An item with no name of its own goes by any name of its type.
            picked = [.. list.Items.Select(item => DeviceFiles.Flatten(item)["name"] is null && TypeOf(item) == type)];
        }

        string[] rest = picked.Contains(true) ? keys[1..] : keys;
        picked =
            picked.Contains(true) || isNumber ? picked : [.. list.Items.Select(item => Has(item, keys[0]) ?? true)];
        return picked.Contains(true)
            ? list with
            {
                Items = [.. list.Items.Select((item, i) => picked[i] ? Set(item, rest, value, path) : item)],
            }
            : throw Problem(
                value,
                path,
                isNumber
                    ? $"The list has {list.Items.Count} items, numbered from 0."
                    : "Nothing in the list has this key. "
                        + $"{Spelling.Suggest(keys[0], list.Items.SelectMany(item => KeysOf(item) ?? []))}"
            );
    }

    private Component? TypeOf(Node item) =>
        DeviceFiles.Flatten(item)["type"] is { } type ? registry.Find(type.Text) : null;

    private bool? Has(Node item, string key) => KeysOf(item)?.Any(known => Spelling.Same(known, key));

    private IEnumerable<string>? KeysOf(Node item) =>
        TypeOf(item) is { } component
            ? Setting.Of(component.SettingsType).Select(setting => setting.Key).Concat(component.OtherKeys)
            : null;
}
