using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>
/// One key in a listing. <paramref name="Group"/> declares it, and <paramref name="Source"/> is where a preset's value
/// comes from.
/// </summary>
internal sealed record KeyRow(string Key, string Default, string Meaning, Type Group, string? Source = null);

/// <summary>What can be named in a scenario, and the settings of each, straight from their declarations.</summary>
internal static class CatalogueView
{
    public static IReadOnlyList<ScenarioSection> Sections { get; } = [ScenarioSection.Top, .. ScenarioSection.All];

    /// <summary>The keys that an engine, device or workload may have beside its type and its settings.</summary>
    public static IReadOnlyDictionary<string, string> OtherKeys { get; } =
        new Dictionary<string, string>
        {
            ["name"] = "Its name in results. By default, its type.",
            ["options"] = "For a named engine, options in its own vocabulary.",
            [DeviceFiles.LogKey] = "Another device, which takes the write-ahead log.",
        };

    public static Document Everything(Registry registry, Func<string, bool> wanted)
    {
        (string Kind, string Name, string Description)[] entries =
        [
            .. registry
                .Components.OrderBy(component => component.Kind)
                .Select(component => (Names.Dashed(component.Kind), component.Name, component.Description)),
            .. Bundle
                .Scenarios.Where(scenario => !IsValidation(scenario))
                .Select(scenario => ("scenario", scenario.Name, scenario.Description)),
            .. Sections.Select(section => ("section", section.Name, section.Description)),
        ];
        entries = [.. entries.Where(entry => wanted(entry.Kind))];
        return new Document(
            [
                .. entries
                    .GroupBy(entry => entry.Kind)
                    .Select(kind => new Sheet(
                        [kind.Key, ""],
                        [.. kind.Select(entry => (IReadOnlyList<string>)[entry.Name, entry.Description])]
                    )),
                new Paragraph(
                    "\"indexsim list NAME\" shows an entry's settings. "
                        + $"\"indexsim validate\" runs {Bundle.Scenarios.Count(IsValidation)} more scenarios."
                ),
            ],
            entries.Select(entry => new JsonObject
            {
                ["kind"] = entry.Kind,
                ["name"] = entry.Name,
                ["description"] = entry.Description,
            })
        );
    }

    public static Document Of(Component component) =>
        Listing(
            component.Name,
            component.Description + (component.Model is null ? "" : $". A preset of {component.Model}"),
            [
                .. Rows(component.Defaults())
                    .Select(row => row with { Source = component.Sources.GetValueOrDefault(row.Key.Split('.')[0]) }),
                .. component
                    .OtherKeys.Where(OtherKeys.ContainsKey)
                    .Select(key => new KeyRow(key, "", OtherKeys[key], component.SettingsType)),
            ]
        );

    public static Document Of(ScenarioSection section) =>
        Listing(section.Name, section.Description, [.. Rows(section.Defaults())]);

    public static IEnumerable<KeyRow> Rows(object settings, string prefix = "") =>
        Setting
            .Of(settings.GetType())
            .SelectMany(setting =>
                (
                    setting.IsGroup ? Rows(setting.Get(settings)!, $"{prefix}{setting.Key}.")
                    : setting.ItemType is { } item ? Rows(Activator.CreateInstance(item)!, $"{prefix}{setting.Key}[].")
                    : []
                ).Prepend(
                    new KeyRow(
                        prefix + setting.Key,
                        setting.IsGroup ? "" : Spelling.Shorten(setting.Text(settings)),
                        Meaning(setting),
                        setting.Group
                    )
                )
            );

    public static string Meaning(Setting setting) =>
        setting.Declared.Description
        + (setting.Choices.Count > 0 ? $" One of: {string.Join(", ", setting.Choices)}." : "");

    private static bool IsValidation(BundledScenario scenario) =>
        scenario.Folder.StartsWith("validation", StringComparison.Ordinal);

    private static Document Listing(string name, string description, KeyRow[] rows) =>
        new(
            [
                new Heading(name),
                new Paragraph(description + "."),
                Columns.Table(
                    rows,
                    new("key", row => row.Key),
                    new("default", row => row.Default),
                    new("meaning", row =>
                        row.Source is null ? row.Meaning : $"{row.Meaning} Preset from: {row.Source}."
                    )
                ),
            ],
            rows.Select(row => new JsonObject
            {
                ["key"] = row.Key,
                ["default"] = row.Default,
                ["meaning"] = row.Meaning,
                ["source"] = row.Source,
            })
        );
}
