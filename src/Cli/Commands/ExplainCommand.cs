using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ExplainCommand(Terminal terminal) : Command<ExplainCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        Topics.Require(study, settings.Topic);
        var output = new ResultOutput(terminal, settings);
        var options = new RunOptions { Jobs = settings.Jobs, Cancellation = cancellationToken };
        IReadOnlyList<Explanation> explanations = ProgressDisplay.Watch(study.Cases.Count, terminal, progress =>
            Explainer.Run(study, options with { Progress = progress })
        );
        output.Write(ExplainView.Of(study, explanations, settings.Topic));
        var result = new StudyResult(study, [.. explanations.Select(explanation => explanation.Result)]);
        foreach (string warning in ResultView.Warnings(result))
        {
            terminal.Warn(warning);
        }

        return explanations.Any(explanation => explanation.Result.IsFinished) ? ExitCode.Done : ExitCode.Failed;
    }

    internal sealed class Options : ReportingOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario file, a bundled scenario's name or a saved JSON result.")]
        public string File { get; init; } = "";

        [CommandOption("-t|--topic <WORD>")]
        [Description(
            "Show only the topics with this word, such as comparisons, oneil, fanout, write or amplification."
        )]
        public string Topic { get; init; } = "";
    }
}
