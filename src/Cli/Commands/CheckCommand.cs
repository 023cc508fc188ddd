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
        foreach (string warning in Warnings(study))
        {
            terminal.Warn(warning);
        }

        StudyRun.WarnIfLong(study, terminal);
        return ExitCode.Done;
    }

    // Each once, with its engines unless it is about all of them.
    private static IEnumerable<string> Warnings(Study study)
    {
        int all = study.Cases.DistinctBy(one => one.Engine).Count();
        return from one in study.Cases
            from warning in one.Warnings
            group one.Engine by warning into affected
            let engines = affected.Distinct().ToArray()
            select engines.Length == all ? affected.Key : $"{string.Join(", ", engines)}: {affected.Key}";
    }

    internal sealed class Options : ScenarioOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario file, a bundled scenario's name or a saved JSON result.")]
        public string File { get; init; } = "";
    }
}
