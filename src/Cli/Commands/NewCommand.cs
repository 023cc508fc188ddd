using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using IndexSim.Studies.Reference;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class NewCommand(Terminal terminal) : Command<NewCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        string text = ScenarioTemplate.For(settings.Name, settings.Registry);
        if (settings.Output is { } path && new FileInfo(path) is { Exists: true, Length: > 0 })
        {
            throw new InputException(
                new Origin(path),
                "This file exists, and may be your work. Remove it, or choose another name."
            );
        }

        var destination = new Destination(terminal, settings.Output);
        destination.Write(text);
        return ExitCode.Done;
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description(
            "A bundled scenario to copy, or an engine, device or workload to build one around. "
                + "capture-mysql, capture-postgres and capture-rocksdb are scripts that gather what import needs."
        )]
        public string Name { get; init; } = "starter";
    }
}
