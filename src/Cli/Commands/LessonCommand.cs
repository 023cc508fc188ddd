using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Reference;
using IndexSim.Studies.Teaching;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class LessonCommand(Terminal terminal) : Command<LessonCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        if (settings.Name is { } name)
        {
            destination.Write(Lesson.Named(name).Text);
        }
        else
        {
            destination.Write(CatalogueView.Lessons(), OutputFormat.Table);
        }

        return ExitCode.Done;
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("A lesson's number or name.")]
        public string? Name { get; init; }
    }
}
