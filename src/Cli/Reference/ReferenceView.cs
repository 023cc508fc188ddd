using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>
/// Every key of a scenario: as tables for people, and as a schema for editors. Keys that models share are listed once.
/// </summary>
internal static class ReferenceView
{
    public static Document Of(Registry registry)
    {
        Part[] parts =
        [
            .. CatalogueView.Sections.Select(section => new Part(
                section.Name,
                [.. CatalogueView.Rows(section.Defaults())]
            )),
            .. registry
                .Components.Where(component => component.Model is null)
                .GroupBy(component => component.Kind)
                .OrderBy(kind => kind.Key)
                .SelectMany(kind => PartsOf([.. kind])),
        ];
        Block[] blocks =
        [
            .. parts.SelectMany(part =>
                new Block[]
                {
                    new Heading(part.Title),
                    Columns.Table(
                        part.Rows,
                        new("key", row => row.Key),
                        new("default", row => row.Default),
                        new("meaning", row => row.Meaning)
                    ),
                }
            ),
            new Heading("synonyms"),
            Columns.Table(Synonyms.Table, new("name", row => row[0]), new("also", row => string.Join(", ", row[1..]))),
        ];
        return new Document(
            blocks,
            () => ScenarioSchema.Of(registry),
            () =>
                parts.SelectMany(part =>
                    part.Rows.Select(row => new JsonObject
                    {
                        ["of"] = part.Title,
                        ["key"] = row.Key,
                        ["default"] = row.Default,
                        ["meaning"] = row.Meaning,
                    })
                )
        );
    }

    private static IEnumerable<Part> PartsOf(Component[] models)
    {
        string noun = Names.Dashed(models[0].Kind);
        var keys =
            from model in models
            from row in CatalogueView.Rows(model.Defaults())
            group (Model: model.Name, Row: row) by (row.Group, row.Key) into uses
            let owners = uses.Select(use => use.Model).ToArray()
            select (
                Owners: owners,
                Row: uses.First().Row with
                {
                    Default = Defaults([.. uses.Select(use => (use.Model, use.Row.Default))]),
                }
            );
        return keys.OrderByDescending(key => key.Owners.Length)
            .GroupBy(key =>
                key.Owners.Length == models.Length
                    ? $"every {noun}"
                    : $"{noun}{(key.Owners.Length > 1 ? "s" : "")} {string.Join(", ", key.Owners)}"
            )
            .Select(part => new Part(part.Key, [.. part.Select(key => key.Row)]));
    }

    // The usual value, and then the exceptions.
    private static string Defaults((string Model, string Value)[] all) =>
        string.Join(
            "; ",
            all.GroupBy(one => one.Value, one => one.Model)
                .OrderByDescending(same => same.Count())
                .Select((same, i) => i == 0 ? same.Key : $"{same.Key} in {string.Join(", ", same)}")
        );

    private sealed record Part(string Title, IReadOnlyList<KeyRow> Rows);
}
