using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Writes a scenario with every value filled in, so that running the text gives the same results even if defaults
/// change.
/// </summary>
internal static class ScenarioWriter
{
    // These hold only what differs from the rest, so there is nothing to fill in.
    private static readonly string[] WrittenAsGiven = ["phases", "sweep", "expect", FittedShapes.Key];

    /// <summary>
    /// Settings that came from options are left out unless <paramref name="showsTranslation"/>: they would override a
    /// later change to those.
    /// </summary>
    public static JsonObject Write(Scenario scenario, Node root, bool showsTranslation = false)
    {
        JsonObject json = Setting.Write(scenario.Header);
        json["data"] = Setting.Write(scenario.Data);
        json["workload"] = Write(scenario.Workload);
        json["host"] = Setting.Write(scenario.Host);
        json["engines"] = new JsonArray([.. scenario.Engines.Select(engine => Write(engine, showsTranslation))]);
        json["devices"] = new JsonArray([.. scenario.Devices.Select(device => Write(device))]);
        json["run"] = Setting.Write(scenario.Run);
        if (root["requirements"] is not null || root["prices"] is not null || scenario.Prices != new Prices())
        {
            json["requirements"] = Setting.Write(scenario.Requirements);
            json["prices"] = Setting.Write(scenario.Prices);
        }

        if (root["purchase"] is not null)
        {
            json["purchase"] = Setting.Write(scenario.Purchase);
        }

        foreach (string section in WrittenAsGiven.Where(section => root[section] is not null))
        {
            json[section] = root[section]!.ToJson();
        }

        // A swept type brings defaults of its own, and a swept mix starts from nothing. Filled-in values would hide
        // that.
        foreach (string section in SectionsToKeep(root).Union(SectionsWithSweptPolicyObjects(scenario, root)))
        {
            json.Remove(section);
            if (root[section] is { } given)
            {
                json[section] = given.ToJson();
            }
        }

        return json;
    }

    public static IEnumerable<ResolvedValue> Flatten(
        JsonNode? json,
        string path,
        IReadOnlyDictionary<string, Origin> origins,
        Node? given
    ) =>
        json switch
        {
            JsonObject members when members.Count > 0 => members.SelectMany(member =>
                Flatten(member.Value, Binder.Join(path, member.Key), origins, given?[member.Key])
            ),
            JsonArray items when items.Any(item => item is JsonObject) => items.SelectMany(
                (item, i) => Flatten(item, $"{path}[{i}]", origins, given?.AsList().ElementAtOrDefault(i))
            ),
            _ =>
            [
                new ResolvedValue(
                    path,
                    Text(json),
                    (origins.GetValueOrDefault(path) ?? given?.Origin)?.ToString() ?? "default"
                ),
            ],
        };

    /// <summary>Text that is the same for two cases exactly when their results will be.</summary>
    public static string Fingerprint(CaseSpec spec)
    {
        object[] settings =
        [
            spec.Data,
            spec.Host,
            spec.Engine,
            .. spec.Devices().Select(one => one.Device),
            .. spec.Phases.Select(phase => phase.Workload),
            .. spec.Policies(),
        ];
        string[] lines =
        [
            .. settings.Select(SettingsFingerprint),
            .. (spec.Engine as LsmEngineSettings)?.Families.Select(one => one.Key + SettingsFingerprint(one.Value))
                ?? [],
            .. spec.Phases.Select(PhaseFingerprint),
            $"{spec.Seed} {spec.Mode} {spec.Scale.Factor} {spec.Capacity} {spec.LogCapacity} {spec.ColdCapacity}",
        ];
        return string.Join('\n', lines);
    }

    // The module's version tells one build of a plug-in from another.
    private static string SettingsFingerprint(object settings) =>
        $"{settings.GetType()} {settings.GetType().Module.ModuleVersionId}{Setting.Write(settings).ToJsonString()}";

    private static string PhaseFingerprint(PhaseSpec phase) =>
        $"{phase.Name} {phase.Warmup} {phase.Operations} {phase.Duration?.Nanoseconds} "
        + $"{phase.FillTo} {phase.Workload.Schema()}";

    private static string Text(JsonNode? json) =>
        json?.GetValueKind() == JsonValueKind.String ? json.GetValue<string>() : json?.ToJsonString() ?? "null";

    private static JsonObject Write<T>(Named<T> named, bool showsTranslation = false)
        where T : notnull
    {
        JsonObject json = Setting.Write(named.Settings);
        json.Insert(0, "type", named.Type.Name);
        if (named.Name != named.Type.Name)
        {
            json.Insert(1, "name", named.Name);
        }

        if (named.Log is not null)
        {
            json[DeviceFiles.LogKey] = Write(named.Log);
        }

        if (named.Cold is not null)
        {
            json[DeviceFiles.ColdKey] = Write(named.Cold);
        }

        if (named.Options is not null)
        {
            json["options"] = named.Options.ToJson();
            foreach (string key in showsTranslation ? [] : named.KeysFromOptions)
            {
                json.Remove(key);
            }
        }

        return json;
    }

    private static IEnumerable<string> SectionsToKeep(Node root)
    {
        string[][] swept = [.. (root["sweep"]?.Members ?? []).Select(axis => Spelling.Plain(axis.Key).Split('.', '['))];
        IEnumerable<string> sections = swept
            .Where(keys => keys.Length == 1 || keys.Intersect(["type", "options", "mix"]).Any())
            .Select(keys => keys[0]);
        IReadOnlyList<Node> phases = root["phases"]?.AsList() ?? [];
        bool phasesChangeType = phases.Any(phase => phase["workload"]?.AsComponent()["type"] is not null);
        return sections
            .Concat(phasesChangeType ? ["workload"] : [])
            .SelectMany(section => section is "workload" or "phases" ? ["data", "workload"] : new[] { section })
            .Intersect(ScenarioSection.Keys);
    }

    // A policy's object is filled in as keys beside its owner's, which would outlive a sweep that replaces the object.
    private static IEnumerable<string> SectionsWithSweptPolicyObjects(Scenario scenario, Node root)
    {
        object[] owners =
        [
            .. scenario.Engines.Select(one => one.Settings),
            .. scenario.Devices.Select(one => one.Settings),
        ];
        bool IsPolicyKey(string key) =>
            owners.Any(owner => Setting.Find(owner.GetType(), key)?.PolicyFamily is not null);
        bool HasPolicyObject(Node item) => item.Members.Any(member => member.Value.IsObject && IsPolicyKey(member.Key));

        foreach ((string path, Node values) in root["sweep"]?.Members ?? [])
        {
            string[] keys = path.Split('.', '[');
            string section = Spelling.Plain(keys[0]);
            if (section is not ("engines" or "devices") || !keys.Any(IsPolicyKey))
            {
                continue;
            }

            bool sweepsObjects = !IsPolicyKey(keys[^1]) || values.AsList().Any(value => value.IsObject);
            if (sweepsObjects || (root[section]?.AsList() ?? []).Any(HasPolicyObject))
            {
                yield return section;
            }
        }
    }
}
