using IndexSim.Cli.Output;
using IndexSim.Reports.Reference;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class SchemaCommand(Terminal terminal) : Command<SchemaCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        destination.Write(ReferenceView.Of(settings.Registry), settings.Format);
        return ExitCode.Done;
    }

    internal sealed class Options : FormatOptions
    {
        protected override OutputFormat UsualFormat => OutputFormat.Json;
    }
}
