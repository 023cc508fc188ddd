using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Reference;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Reference;

/// <summary>What can be named in a scenario, the settings of each, and the lessons.</summary>
public static class CatalogueView
{
    private static readonly string[] Kinds = ["engines", "devices", "workloads", "scenarios"];

    /// <summary>
    /// The settings of one engine, device, workload or section, or what one bundled scenario shows. The name of a kind,
    /// such as <c>engines</c>, lists those, and no name lists everything.
    /// </summary>
    /// <exception cref="InputException">Nothing has this name.</exception>
    public static Document Of(Registry registry, string? name = null)
    {
        if (name is null)
        {
            return Index(Entries(registry));
        }

        if (name == "policies")
        {
            return Policies(ScenarioReference.Policies(registry));
        }

        if (Kinds.Contains(name))
        {
            return Index([.. Entries(registry).Where(entry => entry.Kind + "s" == name)]);
        }

        if (registry.Find(name == "workload" ? "mix" : name) is { } component)
        {
            return Keys(ScenarioReference.Of(component));
        }

        IReadOnlyList<KeyListing> sections = ScenarioReference.Sections;
        if (sections.FirstOrDefault(one => Spelling.Same(one.Name, name)) is { } section)
        {
            return Keys(section);
        }

        if (Bundle.FindScenario(name) is { } scenario)
        {
            return About(scenario);
        }

        PolicyListing[] policies =
        [
            .. ScenarioReference.Policies(registry).Where(policy => Spelling.Same(policy.Listing.Name, name)),
        ];
        if (policies.Length > 0)
        {
            return Policies(policies);
        }

        throw ScenarioReference.UnknownName(name, registry, sections.Select(one => one.Name));
    }

    public static Document Lessons()
    {
        Sheet table = Columns.Table(
            Lesson.All,
            new(">#", lesson => lesson.Number),
            new("name", lesson => lesson.Name),
            new("lesson", lesson => lesson.Title)
        );
        const string Hint =
            "\"indexsim lesson 1\" prints the first: a question, commands that answer it, and an exercise.";
        return new Document([table, new Paragraph(Hint)], []);
    }

    private static Entry[] Entries(Registry registry) =>
        [
            .. registry
                .Components.OrderBy(component => component.Kind)
                .Select(component => new Entry(Names.Dashed(component.Kind), component.Name, component.Description)),
            .. ScenarioReference.Policies(registry).Select(EntryOf),
            .. Bundle.Scenarios.Where(scenario => !IsValidation(scenario)).Select(EntryOf),
            .. ScenarioReference.Sections.Select(section => new Entry("section", section.Name, section.Description)),
        ];

    private static Entry EntryOf(BundledScenario scenario) => new("scenario", scenario.Name, scenario.Description);

    private static Entry EntryOf(PolicyListing policy) =>
        new(policy.Family, policy.Listing.Name, policy.Listing.Description);

    private static Document Policies(IReadOnlyList<PolicyListing> policies)
    {
        static JsonObject RecordOf(PolicyListing policy)
        {
            JsonObject record = EntryOf(policy).ToRecord();
            record["accuracy"] = policy.Accuracy;
            record["keys"] = string.Join(", ", policy.Listing.Keys.Select(key => key.Key));
            return record;
        }

        return new Document([.. policies.SelectMany(ReferenceView.Policy)], policies.Select(RecordOf));
    }

    private static bool IsValidation(BundledScenario scenario) =>
        scenario.Folder.StartsWith("validation", StringComparison.Ordinal);

    private static Document Index(Entry[] entries)
    {
        IEnumerable<Sheet> tables = entries
            .GroupBy(entry => entry.Kind)
            .Select(kind =>
                Columns.Table(kind, new(kind.Key, entry => entry.Name), new("", entry => entry.Description))
            );
        string hint =
            "\"indexsim list NAME\" shows an entry's settings. "
            + $"\"indexsim validate\" runs {Bundle.Scenarios.Count(IsValidation)} more scenarios.";
        return new Document([.. tables, new Paragraph(hint)], entries.Select(entry => entry.ToRecord()));
    }

    private static Document About(BundledScenario scenario)
    {
        string hint = $"\"indexsim new {scenario.Name}\" prints it, and \"indexsim run {scenario.Name}\" runs it.";
        return new Document(
            [new Heading(scenario.Name), new Paragraph(scenario.Description), new Paragraph(hint)],
            [EntryOf(scenario).ToRecord()]
        );
    }

    private static Document Keys(KeyListing listing)
    {
        Block[] blocks =
        [
            new Heading(listing.Name),
            new Paragraph(listing.Description + "."),
            ReferenceView.Table(listing),
        ];
        return new Document(
            blocks,
            listing.Keys.Select(key => new JsonObject
            {
                ["key"] = key.Key,
                ["default"] = key.Default,
                ["meaning"] = key.Meaning,
                ["source"] = key.Source,
            })
        );
    }

    private sealed record Entry(string Kind, string Name, string Description)
    {
        public JsonObject ToRecord() =>
            new()
            {
                ["kind"] = Kind,
                ["name"] = Name,
                ["description"] = Description,
            };
    }
}
