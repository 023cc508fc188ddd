using System.Text.Json;
using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Binds one engine, device or workload: looks its type up, and lays its preset and options under its own keys.
/// </summary>
/// <param name="registry">The types.</param>
/// <param name="binder">Takes the problems.</param>
/// <param name="folder">The scenario's, where the files that it names are looked for.</param>
internal sealed class ComponentBinder(Registry registry, Binder binder, string folder)
{
    public Named<EngineSettings>? BindEngine(Node node, string path)
    {
        int problems = binder.Problems.Count;
        Named<EngineSettings>? engine = BindOne<EngineSettings>(node, path, ComponentKind.Engine);
        bool isSound = binder.Problems.Count == problems;
        return isSound && engine is { Options: not null, Settings: LsmEngineSettings }
            ? WithFamilies(engine, node, path)
            : engine;
    }

    public Named<WorkloadSettings>? BindWorkload(Node node, string path)
    {
        int problems = binder.Problems.Count;
        if (node.IsObject && node["type"] is null)
        {
            node = node.With("type", Node.String("mix", node.Origin));
        }

        Named<WorkloadSettings>? workload = BindOne<WorkloadSettings>(node, path, ComponentKind.Workload);
        if (binder.Problems.Count > problems)
        {
            return workload;
        }

        try
        {
            WorkloadSettings settings = workload!.Settings;
            return workload with
            {
                Settings = node.Origin.Opened?.Restore(settings, folder) ?? settings.Prepare(folder),
            };
        }
        catch (BadFileException bad)
        {
            binder.Problems.Add(new InputProblem(new Origin(bad.Path, bad.Line), "", bad.Message));
            return workload;
        }
    }

    public Named<DeviceSettings>? BindDevice(Node node, string path)
    {
        node = DeviceFiles.Flatten(node);
        Named<DeviceSettings>? device = BindOne<DeviceSettings>(node, path, ComponentKind.Device);
        if (device is null)
        {
            return null;
        }

        Named<DeviceSettings>? log = BindSideDevice(node, path, DeviceFiles.LogKey);
        Named<DeviceSettings>? cold = BindSideDevice(node, path, DeviceFiles.ColdKey);
        return device with
        {
            Log = log,
            Cold = cold,
            Settings = device.Settings with { LogDevice = log?.Settings, ColdDevice = cold?.Settings },
        };
    }

    private Named<DeviceSettings>? BindSideDevice(Node main, string mainPath, string key)
    {
        if (main[key] is not { Kind: not JsonValueKind.Null } given)
        {
            return null;
        }

        string path = Binder.Join(mainPath, key);
        Named<DeviceSettings>? side = BindDevice(given.AsComponent(), path);
        if (side is { Log: not null } or { Cold: not null })
        {
            string role = key == DeviceFiles.LogKey ? "log" : "cold";
            string inner = side.Log is null ? "cold" : "log";
            binder.Report(given, path, $"A {role} device cannot have a {inner} device of its own.");
        }

        return side;
    }

    // A column family is bound as a whole engine with that family's options.
    private Named<EngineSettings> WithFamilies(Named<EngineSettings> engine, Node node, string path)
    {
        Dictionary<string, LsmEngineSettings> families = [];
        List<string> notes = [.. engine.Notes];
        foreach ((string name, Node options) in engine.Type.Vocabulary!.Families(engine.Options!))
        {
            Named<EngineSettings> family = BindOne<EngineSettings>(
                node.With("options", options),
                $"{path}({name})",
                ComponentKind.Engine
            )!;
            families[name] = (LsmEngineSettings)family.Settings;
            notes.AddRange(family.Notes.Except(engine.Notes).Select(note => $"Column family {name}: {note}"));
        }

        var settings = (LsmEngineSettings)engine.Settings;
        return families.Count == 0
            ? engine
            : engine with
            {
                Settings = settings with { Families = families },
                Notes = notes,
            };
    }

    private Named<T>? BindOne<T>(Node node, string path, ComponentKind kind)
    {
        if (FindType(node, path, kind) is not { } component)
        {
            return null;
        }

        if (node["name"] is { IsScalar: false } name)
        {
            binder.Report(name, Binder.Join(path, "name"), $"Expected text, but found {name.Describe()}.");
        }

        Node type = node["type"]!;
        binder.Origins[Binder.Join(path, "type")] = type.Origin;
        binder.Origins[Binder.Join(path, "name")] = (node["name"] ?? type).Origin;
        EngineOptions? options = Translate(node["options"], component, Binder.Join(path, "options"));
        Node inherited = component.Settings.Under(options?.Settings);
        var policies = new PolicyBinder(binder);
        node = policies.Flatten(component.SettingsType, node, inherited, path);
        Node given = inherited.Under(node.Without("options"));
        object settings = binder.Bind(component.SettingsType, given, path, component.OtherKeys);
        RefuseUnusedPolicyKeys(settings, node, policies.KeysFromObjects, path);
        ILookup<bool, string> isOverridden = (options?.Settings.Members ?? []).ToLookup(
            setting => node[setting.Key] is not null,
            setting => setting.Key
        );
        return new Named<T>(node["name"]?.Text ?? component.Name, component, (T)settings)
        {
            Given = node,
            Options = node["options"],
            KeysFromOptions = [.. isOverridden[false]],
            Notes =
            [
                .. options?.Notes ?? [],
                .. isOverridden[true].Select(key => $"The setting {key} overrides what the options say."),
                .. BinlogNotes(component, settings),
            ],
        };
    }

    // Format 1 has always accepted a key that has no effect, so that only gets a note. A policy's object, or a policy
    // that has no short name, came later, so it can be refused.
    private void RefuseUnusedPolicyKeys(object settings, Node node, HashSet<string> keysFromObjects, string path)
    {
        foreach ((Setting setting, string reason) in UnusedKeys.In(settings, registry.Policies))
        {
            bool cameLater = keysFromObjects.Contains(setting.Key) || setting.GetPolicy(settings) is not null;
            if (cameLater && node[setting.Key] is { } value)
            {
                binder.Report(value, Binder.Join(path, setting.Key), $"This does not apply, because {reason}.");
            }
        }
    }

    // A general model may stand for any engine, those of MySQL included.
    private static IEnumerable<string> BinlogNotes(Component component, object settings)
    {
        bool isOutsideMySql = component.Model is not null && component.Vocabulary is not { IsForMySql: true };
        if (isOutsideMySql && settings is StoreSettings { Binlog: true })
        {
            yield return $"The binlog is MySQL's, and {component.Name} is not one of its engines. "
                + "It is simulated anyway.";
        }
    }

    private Component? FindType(Node node, string path, ComponentKind kind)
    {
        if (!binder.Expect(node, path))
        {
            return null;
        }

        string noun = Names.Dashed(kind);
        IEnumerable<string> choices = registry
            .Components.Where(component => component.Kind == kind)
            .Select(component => component.Name);
        if (node["type"] is not { IsScalar: true } type)
        {
            binder.Report(node, path, $"Say which {noun} this is, as in \"type\": \"{choices.First()}\".");
            return null;
        }

        if (registry.Find(type.Text) is { } found && found.Kind == kind)
        {
            return found;
        }

        string suggestion = Spelling.Suggest(type.Text, choices);
        string hint = Spelling.Nearest(type.Text, choices) is null ? " A plug-in's types need --plugin." : "";
        binder.Report(
            type,
            Binder.Join(path, "type"),
            $"There is no {noun} called {type.Describe()}. {suggestion}{hint}"
        );
        return null;
    }

    private EngineOptions? Translate(Node? node, Component component, string path)
    {
        if (node is null || !binder.Expect(node, path))
        {
            return null;
        }

        if (component.Vocabulary is null)
        {
            IEnumerable<string> named = registry
                .Components.Where(other => other.Vocabulary is not null)
                .Select(other => other.Name);
            binder.Report(
                node,
                path,
                $"Only a named engine takes options: {string.Join(", ", named)}. "
                    + "Write this one's settings beside its type."
            );
            return null;
        }

        IEnumerable<(string Key, Node Value)> repeats = node
            .Members.GroupBy(option => Spelling.Plain(option.Key))
            .SelectMany(same => same.Skip(1));
        foreach ((string key, Node value) in repeats)
        {
            binder.Report(value, Binder.Join(path, key), "This key is given twice. Remove one.");
        }

        var options = new EngineOptions(node, path, binder);
        component.Vocabulary.Translate(options);
        string[] ignored = [.. options.Ignored.Select(name => WithSuggestion(name, options.Known))];
        if (ignored.Length > 0)
        {
            options.Notes.Add($"The model ignores these options: {string.Join(", ", ignored)}.");
        }

        return options;
    }

    // Most ignored options are real ones, so only a name of about the same length is taken for what was meant.
    private static string WithSuggestion(string name, IEnumerable<string> known)
    {
        string? near = Spelling.Nearest(name, known);
        return near is not null && Math.Abs(near.Length - name.Length) <= 2 ? $"{name} (is it {near}?)" : name;
    }
}
