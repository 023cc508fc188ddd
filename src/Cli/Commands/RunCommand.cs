using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class RunCommand(Terminal terminal) : Command<RunCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        if (!settings.Steps)
        {
            var run = new StudyRun(terminal, settings) { ShowsDetails = settings.Details };
            return run.Execute(study, cancellationToken);
        }

        var destination = new Destination(terminal, settings.Output);
        destination.Write(StepsView.Of(study, CaseWalkthrough.Run(study, cancellationToken)), settings.Format);
        return ExitCode.Done;
    }

    internal sealed class Options : StudyOptions
    {
        [CommandOption("--details")]
        [Description("Also show each result over time and by kind of operation.")]
        public bool Details { get; init; }

        [CommandOption("--steps")]
        [Description("Draw each split, flush, merge and pass of GC in place of measuring. It suits a few dozen keys.")]
        public bool Steps { get; init; }

        public override ValidationResult Validate() =>
            Steps && (Report ?? ShardText) is not null
                ? ValidationResult.Error("--steps measures nothing, so it takes no --report or --shard.")
                : base.Validate();
    }
}
