using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class CheckCommand(Terminal terminal) : Command<CheckCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        var destination = new Destination(terminal, settings.Output);
        destination.Write(ScenarioView.Of(study, settings.File), settings.Format);
        foreach (string warning in study.Cases.SelectMany(one => one.Warnings).Distinct())
        {
            terminal.Warn(warning);
        }

        StudyRun.WarnIfLong(study, terminal);
        return ExitCode.Done;
    }

    internal sealed class Options : ScenarioOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario file, a bundled scenario's name or a saved JSON result.")]
        public string File { get; init; } = "";
    }
}
