using System.Text.Json;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Puts the contents of a user's device file where a scenario names it, as an object under <c>type</c>. After that,
/// nothing depends on the file, and its values still know their lines.
/// </summary>
internal static class DeviceFiles
{
    public const string LogKey = "logDevice";
    public const string ColdKey = "coldDevice";

    // Assumed to be deeper than any real chain of files, so that only a cycle reaches it.
    private const int DeepestNesting = 4;

    /// <summary>The keys of a device that name another.</summary>
    public static IReadOnlyList<string> SideKeys { get; } = [LogKey, ColdKey];

    /// <summary>The scenario with every device file read in, those of its sweep too.</summary>
    public static Node Inline(Node root)
    {
        string from = root.Origin.Source;
        if (root["devices"] is { } devices)
        {
            root = root.With("devices", Inline(devices, from, 0));
        }

        if (root["sweep"] is { IsObject: true } sweep)
        {
            Node inlined = sweep with
            {
                Members = [.. sweep.Members.Select(axis => (axis.Key, InlineAxis(axis.Key, axis.Value, from)))],
            };
            root = root.With("sweep", inlined);
        }

        return root;
    }

    /// <summary>A device whose type is an object, as one object with its own keys on top.</summary>
    public static Node Flatten(Node device) =>
        device["type"] is { IsObject: true } type ? Flatten(type).Under(device.Without("type")) : device;

    private static Node InlineAxis(string path, Node values, string from)
    {
        string[] keys = Spelling.Plain(path).Split('.', '[');
        return keys[0] != "devices" || keys[^1] == "name"
            ? values
            : Inline(values, from, 0, isType: keys[^1] == "type");
    }

    private static Node Inline(Node node, string from, int depth, bool isType = false)
    {
        if (node.Kind == JsonValueKind.String && node.Text.EndsWith(".json", StringComparison.OrdinalIgnoreCase))
        {
            Node device = Read(node, from, depth);
            return isType ? device : Node.EmptyObject(node.Origin).With("type", device);
        }

        node = node with { Items = [.. node.Items.Select(item => Inline(item, from, depth, isType))] };
        node = node["type"] is { } type ? node.With("type", Inline(type, from, depth, isType: true)) : node;
        foreach (string key in SideKeys)
        {
            node = node[key] is { } side ? node.With(key, Inline(side, from, depth)) : node;
        }

        return node;
    }

    private static Node Read(Node name, string from, int depth)
    {
        string beside = Path.Combine(Path.GetDirectoryName(from) ?? "", name.Text);
        string path = File.Exists(beside) ? beside : name.Text;
        if (!File.Exists(path))
        {
            throw new InputException(
                name.Origin,
                $"There is no device file {name.Describe()} beside {from} or in the working directory."
            );
        }

        if (depth == DeepestNesting)
        {
            throw new InputException(
                name.Origin,
                $"Device files name one another more than {DeepestNesting} deep. Does one name itself?"
            );
        }

        Node device = NodeParser.Parse(InputFile.Read(path), new Origin(path));
        if (device["type"] is null)
        {
            throw new InputException(
                device.Origin,
                "A device file is one object with a type, as in { \"type\": \"nvme-ssd\", \"capacity\": \"2TB\" }."
            );
        }

        if (device["name"] is null)
        {
            device = device.With("name", Node.String(Path.GetFileNameWithoutExtension(path), name.Origin));
        }

        // The scenario may give an array of these another name.
        device = device["product"] is null ? device.With("product", device["name"]!) : device;
        return Inline(device, path, depth + 1);
    }
}
