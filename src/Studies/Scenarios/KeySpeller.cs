using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Puts real keys in place of their synonyms, in a scenario and in paths. It runs before presets, overrides and phases
/// are laid over one another, so that those need to know only one name for each key.
/// </summary>
internal sealed class KeySpeller(Registry registry)
{
    private static readonly Type[] Top = [typeof(ScenarioHeader)];

    public Node Respell(Node root) => Respell(root, Top, root);

    public string RespellPath(string path, Node root) => Follow(path, root).Path;

    private static string Resolve(string key, Type[] place) =>
        Synonyms.Resolve(
            key,
            place.SelectMany(Setting.Of).Select(setting => setting.Key).Concat(place == Top ? ScenarioSection.Keys : [])
        );

    // A place is the settings types that an object there may have. An engine's own options have none, and are left
    // alone.
    private Node Respell(Node node, Type[] place, Node root)
    {
        if (place.Length == 0 || node.IsScalar)
        {
            return node;
        }

        return node with
        {
            Items = [.. node.Items.Select(item => Respell(item, place, root))],
            Members = [.. node.Members.Select(member => RespellMember(member.Key, member.Value, place, root))],
        };
    }

    private (string Key, Node Value) RespellMember(string written, Node value, Type[] place, Node root)
    {
        string key = Resolve(written, place);
        bool isSweep = place == Top && Spelling.Same(key, "sweep");
        return (key, isSweep ? RespellSweep(value, root) : Respell(value, Inside(place, key), root));
    }

    private Node RespellSweep(Node sweep, Node root) =>
        sweep with
        {
            Members =
            [
                .. from axis in sweep.Members
                let end = Follow(axis.Key, root)
                select (end.Path, Respell(axis.Value, end.Place, root)),
            ],
        };

    private (string Path, Type[] Place) Follow(string path, Node root)
    {
        string[] keys = path.Split('.');
        Type[] place = Top;
        HashSet<string?> names =
        [
            .. root
                .Members.SelectMany(section => section.Value.AsList())
                .Select(item => DeviceFiles.Flatten(item)["name"]?.Text),
        ];
        for (int i = 0; i < keys.Length; i++)
        {
            string word = keys[i].Split('[')[0];
            bool mayPickItem = place != Top && i < keys.Length - 1;
            string key = mayPickItem && names.Contains(word) ? word : Resolve(word, place);
            keys[i] = key + keys[i][word.Length..];

            // An item's number or name leads no deeper, and a sweep's own keys are paths from the top.
            bool staysHere =
                place == Top
                    ? Spelling.Same(key, "sweep")
                    : mayPickItem && !Spelling.Same(key, "options") && Inside(place, key).Length == 0;
            place = staysHere ? place : Inside(place, key);
        }

        return (string.Join('.', keys), place);
    }

    private Type[] Inside(Type[] place, string key) =>
        (Spelling.Plain(key), IsTop: place == Top) switch
        {
            ("engines", true) => Types(ComponentKind.Engine),
            ("devices", true) => Types(ComponentKind.Device),
            ("workload", _) when place == Top || place.Contains(typeof(PhaseSettings)) => Types(ComponentKind.Workload),
            (_, true) => ScenarioSection.Find(key) is { } section ? [section.Type] : [],
            ("type" or "logdevice" or "colddevice", _) when place.Any(typeof(DeviceSettings).IsAssignableFrom) => place,
            _ =>
            [
                .. place
                    .Select(type => Setting.Find(type, key))
                    .OfType<Setting>()
                    .Select(setting => setting.ItemType ?? setting.Type)
                    .Where(type => Setting.Of(type).Count > 0)
                    .Distinct(),
            ],
        };

    // A sweep may change the type, so a key that any type of the kind has is taken as it is.
    private Type[] Types(ComponentKind kind) =>
        [
            .. registry
                .Components.Where(component => component.Kind == kind)
                .Select(component => component.SettingsType)
                .Distinct(),
        ];
}
