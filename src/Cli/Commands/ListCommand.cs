using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Reference;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ListCommand(Terminal terminal) : Command<ListCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Document document = CatalogueView.Of(settings.Registry, settings.Name);
        var destination = new Destination(terminal, settings.Output);
        destination.Write(document, settings.Format);
        return ExitCode.Done;
    }

    internal sealed class Options : FormatOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("An engine, device, workload, policy or section; or a plural, such as engines or policies.")]
        public string? Name { get; init; }
    }
}
