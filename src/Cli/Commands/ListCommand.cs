using System.ComponentModel;
using System.Text.Json.Nodes;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal sealed class ListCommand(Terminal terminal) : Command<ListCommand.Options>
{
    private static readonly string[] Kinds = ["engines", "devices", "workloads", "scenarios"];

    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Document document = Find(settings.Name, settings.Registry);
        using var destination = new Destination(terminal, settings.Output);
        destination.Write(document, settings.Format);
        return ExitCode.Done;
    }

    private static Document Find(string? name, Registry registry)
    {
        if (name is null || Kinds.Contains(name))
        {
            return CatalogueView.Everything(registry, kind => name is null || name == kind + "s");
        }

        if (registry.Find(name == "workload" ? "mix" : name) is { } component)
        {
            return CatalogueView.Of(component);
        }

        if (CatalogueView.Sections.FirstOrDefault(section => Spelling.Same(section.Name, name)) is { } section)
        {
            return CatalogueView.Of(section);
        }

        BundledScenario scenario = Bundle.FindScenario(name)
            ?? throw NewCommand.Unknown(name, registry, CatalogueView.Sections.Select(one => one.Name));
        return new Document(
            [
                new Heading(scenario.Name),
                new Paragraph(scenario.Description),
                new Paragraph(
                    $"\"indexsim new {scenario.Name}\" prints it, and \"indexsim run {scenario.Name}\" runs it."
                ),
            ],
            [
                new JsonObject
                {
                    ["kind"] = "scenario",
                    ["name"] = scenario.Name,
                    ["description"] = scenario.Description,
                },
            ]
        );
    }

    internal sealed class Options : FormatOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("An engine, device, workload or section; or engines, devices, workloads or scenarios.")]
        public string? Name { get; init; }
    }
}
