using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Reference;

/// <summary>
/// A JSON Schema of scenarios, for editors to complete and check keys with. It knows one spelling of each key, and
/// cannot check a quantity that is written with a unit; <c>indexsim check</c> does. Draft 7 is the one that most
/// editors know.
/// </summary>
public static class ScenarioSchema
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
        keys[FittedShapes.Key] = Typed("array", "What fit inferred, for each shape of skew that matches.");
        keys["$schema"] = Typed("string", "Where an editor finds this schema.");

        root.Insert(0, "$schema", "http://json-schema.org/draft-07/schema#");
        root.Insert(1, "title", "IndexSim scenario");
        root["definitions"] = Definitions(registry);
        return root;
    }

    private static JsonObject Definitions(Registry registry)
    {
        JsonObject definitions = [];
        foreach (ScenarioSection section in ScenarioSection.All)
        {
            definitions[section.Name] = Keys(section.Type);
        }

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

        foreach (IGrouping<Type, PolicyComponent> family in registry.Policies.All.GroupBy(FamilyOf))
        {
            definitions[PolicyDefinition(family.Key)] = AnyPolicyOf([.. family]);
        }

        return definitions;
    }

    private static Type FamilyOf(PolicyComponent policy)
    {
        Type family = policy.SettingsType;
        while (family.BaseType != typeof(PolicySettings))
        {
            family = family.BaseType!;
        }

        return family;
    }

    private static string PolicyDefinition(Type family) => $"policy.{Names.Camel(family.Name)}";

    // A name alone, or an object with the policy's own keys.
    private static JsonObject AnyPolicyOf(PolicyComponent[] family)
    {
        JsonArray forms = [];
        foreach (PolicyComponent policy in family)
        {
            JsonObject Name() => new() { ["const"] = policy.Name, ["description"] = policy.Description };

            JsonObject keys = Keys(policy.SettingsType);
            keys["properties"]!["type"] = Name();
            forms.Add(Name());
            forms.Add(keys);
        }

        return new JsonObject { ["anyOf"] = forms };
    }

    // A name alone, or an object whose type decides which keys it has. A preset has its model's.
    private static JsonObject AnyOfKind(Component[] all)
    {
        bool mayOmitType = all[0].Kind == ComponentKind.Workload;
        IEnumerable<IGrouping<string, Component>> byModel = all.GroupBy(component => component.Model ?? component.Name);
        return new JsonObject
        {
            ["if"] = new JsonObject { ["type"] = "string" },
            ["then"] = TypeNames(all),
            ["else"] = new JsonObject
            {
                ["type"] = "object",
                ["properties"] = new JsonObject { ["type"] = TypeNames(all) },
                ["required"] = mayOmitType ? new JsonArray() : new JsonArray("type"),
                ["allOf"] = new JsonArray([.. byModel.Select(KeysIfTypeIs)]),
            },
        };
    }

    private static JsonObject TypeNames(Component[] all)
    {
        JsonArray names = [];
        foreach (Component component in all)
        {
            names.Add(new JsonObject { ["const"] = component.Name, ["description"] = component.Description });
        }

        if (all[0].Kind == ComponentKind.Device)
        {
            names.Add(
                new JsonObject
                {
                    ["type"] = "string",
                    ["pattern"] = @"\.json$",
                    ["description"] = "A device file",
                }
            );
        }

        return new JsonObject { ["anyOf"] = names };
    }

    private static JsonObject KeysIfTypeIs(IGrouping<string, Component> model)
    {
        bool isDefaultType = model.First().Kind == ComponentKind.Workload && model.Key == "mix";
        var names = new JsonArray([.. model.Select(component => (JsonNode)component.Name)]);
        return new JsonObject
        {
            ["if"] = new JsonObject
            {
                ["properties"] = new JsonObject { ["type"] = new JsonObject { ["enum"] = names } },
                ["required"] = isDefaultType ? new JsonArray() : new JsonArray("type"),
            },
            ["then"] = Reference($"type.{model.Key}"),
        };
    }

    private static JsonObject ComponentKeys(Component model)
    {
        JsonObject schema = Keys(model.SettingsType);
        JsonNode keys = schema["properties"]!;
        keys["type"] = Typed("string", "What it is.");
        keys["name"] = Typed("string", ScenarioReference.OtherKeyMeanings["name"]);
        if (model.Kind == ComponentKind.Device)
        {
            foreach (string key in DeviceFiles.SideKeys)
            {
                keys[key] = Described(Reference("device"), ScenarioReference.OtherKeyMeanings[key]);
            }
        }
        else if (model.Kind == ComponentKind.Engine)
        {
            keys["options"] = Typed("object", ScenarioReference.OtherKeyMeanings["options"]);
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
        if (setting.ItemType is { } item)
        {
            var list = new JsonObject { ["type"] = "array", ["items"] = Keys(item) };
            return new JsonObject { ["anyOf"] = new JsonArray(list, Keys(item)) };
        }

        if (setting.Group == typeof(Expectation) && setting.PropertyName == nameof(Expectation.KnownMiss))
        {
            return new JsonObject
            {
                ["anyOf"] = new JsonArray(new JsonObject { ["type"] = "string" }, Keys(typeof(MissBand))),
            };
        }

        if (setting.IsGroup)
        {
            return Keys(setting.Type);
        }

        if (setting.PolicyFamily is { } family)
        {
            return new JsonObject { ["allOf"] = new JsonArray(Reference(PolicyDefinition(family))) };
        }

        if (setting.Type.IsEnum)
        {
            return new JsonObject { ["enum"] = Choices(setting) };
        }

        if (setting.Type == typeof(bool))
        {
            return new JsonObject { ["type"] = "boolean" };
        }

        if (setting.Type == typeof(string) || setting.Type == typeof(Duration))
        {
            return new JsonObject { ["type"] = "string" };
        }

        bool isWhole = setting.Type == typeof(int) || setting.Type == typeof(long);
        return new JsonObject
        {
            ["type"] = new JsonArray(isWhole ? "integer" : "number", "string"),
            ["minimum"] = setting.Declared.Min,
            ["maximum"] = setting.Declared.Max,
        };
    }

    private static JsonArray Choices(Setting setting)
    {
        List<JsonNode> spellings = [];
        foreach (string choice in setting.IsOptional ? setting.Choices.Append("auto") : setting.Choices)
        {
            spellings.Add(choice);

            // A choice that starts with its key may leave that out, as in "raid": 5.
            bool startsWithKey = choice.StartsWith(setting.Key, StringComparison.Ordinal);
            if (startsWithKey && int.TryParse(choice[setting.Key.Length..], out int number))
            {
                spellings.Add(number);
            }
        }

        return new JsonArray([.. spellings]);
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
