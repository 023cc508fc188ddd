using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ImportCommand(Terminal terminal) : Command<ImportCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        (string json, ImportReport report) = ImportedScenario.From(settings.Files);
        var destination = new Destination(terminal, settings.Output);
        destination.Write(json);
        report.Used.ForEach(line => terminal.Note($"used: {line}"));
        report.Ignored.ForEach(line => terminal.Note($"ignored: {line}"));
        report.Notes.ForEach(line => terminal.Note($"note: {line}"));
        report.Needed.ForEach(line => terminal.Note($"still to supply: {line}"));
        return ExitCode.Done;
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A server's configuration or monitoring output, YCSB or fio files, or folders of them.")]
        public string[] Files { get; init; } = [];
    }
}
