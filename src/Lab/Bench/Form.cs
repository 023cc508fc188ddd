using IndexSim.Studies;

namespace IndexSim.Lab.Bench;

/// <summary>One key of a scenario.</summary>
/// <param name="Path">Its path, as --set takes it.</param>
/// <param name="Label">Its path within its section.</param>
/// <param name="Setting">Its declaration, from which the schema comes too.</param>
/// <param name="Value">The value that it has.</param>
internal sealed record Field(string Path, string Label, Setting Setting, string Value);

internal sealed record FieldGroup(string Title, IReadOnlyList<Field> Fields);

/// <summary>
/// Lists the keys of a scenario that one box can hold. Lists, such as tables, are edited in its JSON.
/// </summary>
internal static class Form
{
    // The rest of a long list would bury the other sections.
    private const int MostOfAKind = 6;

    public static IReadOnlyList<FieldGroup> Of(Scenario scenario) =>
        [
            Group("data", "data", scenario.Data),
            Group("workload", "workload", scenario.Workload.Settings),
            Group("host", "host", scenario.Host),
            .. scenario
                .Engines.Take(MostOfAKind)
                .Select((one, i) => Group($"engine {one.Name}", $"engines.{i}", one.Settings)),
            .. scenario
                .Devices.Take(MostOfAKind)
                .Select((one, i) => Group($"device {one.Name}", $"devices.{i}", one.Settings)),
            Group("run", "run", scenario.Run),
            Group("requirements", "requirements", scenario.Requirements),
            Group("prices", "prices", scenario.Prices),
            Group("purchase", "purchase", scenario.Purchase),
        ];

    /// <summary>The field that a problem is about. A problem writes engines[0] where a field has engines.0.</summary>
    public static string PathOf(InputProblem problem) =>
        problem.Path.Replace('[', '.').Replace("]", "", StringComparison.Ordinal);

    private static FieldGroup Group(string title, string path, object settings) =>
        new(title, [.. Fields(path, "", settings)]);

    private static IEnumerable<Field> Fields(string section, string prefix, object settings) =>
        Setting
            .Of(settings.GetType())
            .Where(setting => setting.ItemType is null)
            .SelectMany(setting =>
                setting.IsGroup
                    ? setting.Get(settings) is { } group
                        ? Fields(section, $"{prefix}{setting.Key}.", group)
                        : []
                    :
                    [
                        new Field(
                            $"{section}.{prefix}{setting.Key}",
                            prefix + setting.Key,
                            setting,
                            setting.Text(settings)
                        ),
                    ]
            );
}
