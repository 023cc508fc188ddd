using System.ComponentModel;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal sealed class RunCommand(Terminal terminal) : Command<RunCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = Study.Load(settings.File, settings.Overrides);
        using var destination = new Destination(terminal, settings.Output, settings.File);
        StudyResult result = ProgressDisplay.Run([study], settings.Jobs, terminal, cancellationToken)[0];
        destination.Write(RunView.Of(result), settings.Format);
        foreach (string warning in RunView.Warnings(result))
        {
            terminal.Note($"note: {warning}");
        }

        int failures = result.Checks().Count(check => check.Outcome == Outcome.Failed);
        if (failures > 0)
        {
            terminal.Note($"{Figure.Count(failures, "expectation")} failed.");
        }

        return failures == 0 && result.Results.Any(one => one.IsFinished) ? ExitCode.Done : ExitCode.Failed;
    }

    internal sealed class Options : RunningOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario file, or a bundled scenario's name.")]
        public string File { get; init; } = "";
    }
}
