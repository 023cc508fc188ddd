using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>
/// A JSON Schema of scenarios, for editors to complete and check keys with. It knows one spelling of each key, and
/// cannot check a quantity that is written with a unit; <c>indexsim check</c> does. Draft 7 is the one that most
/// editors know.
/// </summary>
internal static class ScenarioSchema
{
    public static JsonObject Of(Registry registry)
    {
        JsonObject root = Keys(typeof(ScenarioHeader));
        var keys = (JsonObject)root["properties"]!;
        foreach (ScenarioSection section in ScenarioSection.All)
        {
            keys[section.Name] = Described(
                section.IsList ? OneOrList(section.Name) : Reference(section.Name),
                section.Description + "."
            );
        }

        keys["workload"] = Described(Reference("workload"), "The operations: a mix, or a named benchmark.");
        keys["engines"] = Described(OneOrList("engine"), "The index structures to compare.");
        keys["devices"] = Described(OneOrList("device"), "The devices to run them on.");
        keys["sweep"] = Typed("object", "For each path, a list or a range of values. All combinations run.");
        keys["$schema"] = Typed("string", "Where an editor finds this schema.");

        var definitions = new JsonObject(
            ScenarioSection.All.Select(section => KeyValuePair.Create(section.Name, (JsonNode?)Keys(section.Type)))
        );
        definitions["phases"]!["properties"]!["workload"] = new JsonObject
        {
            ["description"] = "Keys that replace the workload's in this phase.",
            ["type"] = new JsonArray("string", "object"),
        };
        foreach (IGrouping<ComponentKind, Component> kind in registry.Components.GroupBy(component => component.Kind))
        {
            definitions[Names.Dashed(kind.Key)] = AnyOfKind([.. kind]);
            foreach (Component model in kind.Where(component => component.Model is null))
            {
                definitions[$"type.{model.Name}"] = ComponentKeys(model);
            }
        }

        root.Insert(0, "$schema", "http://json-schema.org/draft-07/schema#");
        root.Insert(1, "title", "IndexSim scenario");
        root["definitions"] = definitions;
        return root;
    }

    // A name alone, or an object whose type decides which keys it has. A preset has its model's.
    private static JsonObject AnyOfKind(Component[] all)
    {
        ComponentKind kind = all[0].Kind;
        JsonObject Name() =>
            new()
            {
                ["anyOf"] = new JsonArray([
                    .. all.Select(component => new JsonObject
                    {
                        ["const"] = component.Name,
                        ["description"] = component.Description,
                    }),
                    .. kind == ComponentKind.Device
                        ?
                        [
                            new JsonObject
                            {
                                ["type"] = "string",
                                ["pattern"] = @"\.json$",
                                ["description"] = "A device file",
                            },
                        ]
                        : Array.Empty<JsonObject>(),
                ]),
            };

        JsonObject Case(IGrouping<string, Component> model) =>
            new()
            {
                ["if"] = new JsonObject
                {
                    ["properties"] = new JsonObject
                    {
                        ["type"] = new JsonObject
                        {
                            ["enum"] = new JsonArray([.. model.Select(component => (JsonNode)component.Name)]),
                        },
                    },
                    ["required"] =
                        kind == ComponentKind.Workload && model.Key == "mix" ? new JsonArray() : new JsonArray("type"),
                },
                ["then"] = Reference($"type.{model.Key}"),
            };

        return new JsonObject
        {
            ["if"] = new JsonObject { ["type"] = "string" },
            ["then"] = Name(),
            ["else"] = new JsonObject
            {
                ["type"] = "object",
                ["properties"] = new JsonObject { ["type"] = Name() },
                ["required"] = kind == ComponentKind.Workload ? new JsonArray() : new JsonArray("type"),
                ["allOf"] = new JsonArray([
                    .. all.GroupBy(component => component.Model ?? component.Name).Select(Case),
                ]),
            },
        };
    }

    private static JsonObject ComponentKeys(Component model)
    {
        JsonObject schema = Keys(model.SettingsType);
        JsonNode keys = schema["properties"]!;
        keys["type"] = Typed("string", "What it is.");
        keys["name"] = Typed("string", CatalogueView.OtherKeys["name"]);
        if (model.Kind == ComponentKind.Device)
        {
            keys[DeviceFiles.LogKey] = Described(Reference("device"), CatalogueView.OtherKeys[DeviceFiles.LogKey]);
        }
        else if (model.Kind == ComponentKind.Engine)
        {
            keys["options"] = Typed("object", CatalogueView.OtherKeys["options"]);
        }

        return schema;
    }

    private static JsonObject Keys(Type type)
    {
        object defaults = Activator.CreateInstance(type)!;
        return new JsonObject
        {
            ["type"] = "object",
            ["properties"] = new JsonObject(
                Setting.Of(type).Select(setting => KeyValuePair.Create(setting.Key, (JsonNode?)Key(setting, defaults)))
            ),
            ["additionalProperties"] = false,
        };
    }

    private static JsonObject Key(Setting setting, object defaults)
    {
        JsonObject schema = Value(setting);
        schema.Insert(0, "description", setting.Declared.Description);
        if (setting is { IsGroup: false, ItemType: null } && setting.Written(defaults) is { } usual)
        {
            schema["default"] = usual;
        }

        return schema;
    }

    private static JsonObject Value(Setting setting)
    {
        // A choice that starts with its key may leave that out, as in "raid": 5.
        IEnumerable<JsonNode> Spellings(string choice) =>
            choice.StartsWith(setting.Key, StringComparison.Ordinal)
            && int.TryParse(choice[setting.Key.Length..], out int number)
                ? [choice, number]
                : [choice];

        return setting switch
        {
            { ItemType: { } item } => new()
            {
                ["anyOf"] = new JsonArray(new JsonObject { ["type"] = "array", ["items"] = Keys(item) }, Keys(item)),
            },
            { IsGroup: true } => Keys(setting.Type),
            { Type.IsEnum: true } => new()
            {
                ["enum"] = new JsonArray([
                    .. setting.Choices.Concat(setting.IsOptional ? ["auto"] : []).SelectMany(Spellings),
                ]),
            },
            _ when setting.Type == typeof(bool) => new() { ["type"] = "boolean" },
            _ when setting.Type == typeof(string) || setting.Type == typeof(Duration) => new() { ["type"] = "string" },
            _ => new()
            {
                ["type"] = new JsonArray(
                    setting.Type == typeof(int) || setting.Type == typeof(long) ? "integer" : "number",
                    "string"
                ),
                ["minimum"] = setting.Declared.Min,
                ["maximum"] = setting.Declared.Max,
            },
        };
    }

    private static JsonObject Typed(string type, string description) =>
        new() { ["description"] = description, ["type"] = type };

    private static JsonObject Reference(string name) => new() { ["$ref"] = $"#/definitions/{name}" };

    // In draft 7, whatever stands beside a $ref is ignored.
    private static JsonObject Described(JsonObject schema, string description) =>
        new() { ["description"] = description, ["allOf"] = new JsonArray(schema) };

    private static JsonObject OneOrList(string name) =>
        new()
        {
            ["if"] = new JsonObject { ["type"] = "array" },
            ["then"] = new JsonObject { ["items"] = Reference(name) },
            ["else"] = Reference(name),
        };
}
