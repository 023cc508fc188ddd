using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Reference;

namespace IndexSim.Reports.Reference;

/// <summary>The pages of docs/reference, which <c>scripts/update-reference.sh</c> writes.</summary>
internal static class ReferencePages
{
    /// <summary>Each page's Markdown, by the name of its file.</summary>
    public static Dictionary<string, string> All(Registry registry) =>
        new()
        {
            ["scenario-keys.md"] = Page(
                "Scenario keys",
                "the keys of each section of a [scenario](../scenarios.md)",
                "The keys of [engines](engines.md), [devices](devices.md) and [workloads](workloads.md) depend on "
                    + "their `type`, and have pages of their own.\nThe last table has the synonyms that may stand for "
                    + "keys, choices and types.",
                [.. ReferenceView.Tables(ScenarioReference.Sections), .. ReferenceView.Synonyms()]
            ),
            ["engines.md"] = ModelsPage(
                registry,
                ComponentKind.Engine,
                "Each engine also has `type` and `name`, and a named engine may have `options`."
            ),
            ["devices.md"] = ModelsPage(
                registry,
                ComponentKind.Device,
                "Each device also has `type` and `name`, and may have a `logDevice` and a `coldDevice`."
            ),
            ["workloads.md"] = ModelsPage(registry, ComponentKind.Workload, "A workload with no `type` is a `mix`."),
            ["policies.md"] = Page(
                "Policies",
                "the built-in policies and their own keys",
                "A policy is one choice within an engine or a device. The keys `cachePolicy`, `compaction`, "
                    + "`filePriority` and\n`gc` each take a policy's name, or an object such as "
                    + "`{ \"type\": \"universal\", \"sizeRatio\": 0.05 }`.\n"
                    + "A [plug-in](../extending.md#a-policy) can add more.",
                ScenarioReference.Policies(registry).SelectMany(ReferenceView.Policy)
            ),
            ["metrics.md"] = Page(
                "Metrics",
                "every metric that a [result](../metrics.md) can have",
                "A metric is a plain number at full size, taken over the measured part of a phase. One that does not "
                    + "apply is left out.\nThe column is the metric's heading in the tables that `indexsim run` and "
                    + "`indexsim size` print. In the name of a family,\nthe part in capitals stands for each member, "
                    + "as in `utilisation.cpu`.",
                MetricTables()
            ),
        };

    private static string ModelsPage(Registry registry, ComponentKind kind, string otherKeys)
    {
        string noun = Names.Dashed(kind);
        string notes =
            $"A key that several models share is listed once, under all their names. A named {noun} has the keys of "
            + $"its general\nmodel, and `indexsim list NAME` shows its own defaults.\n{otherKeys}";
        return Page(
            $"{kind} settings",
            $"the settings of every general {noun} model",
            notes,
            ReferenceView.Tables(ScenarioReference.OfModels(registry, kind))
        );
    }

    private static Block[] MetricTables() =>
        [
            new Heading("Metrics with a fixed name"),
            Columns.Table(
                Metric.All,
                new("metric", metric => metric.Name),
                new("unit", metric => UnitName(metric.Unit)),
                new("column", metric => metric.ShortHeading == metric.Title ? "" : metric.ShortHeading),
                new("meaning", metric => metric.Meaning)
            ),
            new Heading("Families of metrics"),
            Columns.Table(
                Metric.Families,
                new("metric", family => family.Pattern),
                new("unit", family => UnitName(family.Unit)),
                new("meaning", family => family.Meaning)
            ),
            new Heading("Series in a timeline"),
            Columns.Table(
                TimelineSeries.All,
                new("series", series => series.Name),
                new("unit", series => UnitName(series.Unit)),
                new("meaning", series =>
                    Metric.All.Contains(series) ? $"This is {series.Name} for the slice." : series.Meaning
                )
            ),
        ];

    private static string UnitName(MetricUnit unit) => Names.Dashed(unit).Replace('-', ' ');

    private static string Page(string title, string subject, string notes, IEnumerable<Block> tables) =>
        $"""
# {title}

This generated page lists {subject}.
To change it, change the declarations in the code and run `scripts/update-reference.sh`.

{notes}

{MarkdownRenderer.Render(tables)}
""";
}
