using IndexSim.Cli;
using IndexSim.Cli.Output;
using IndexSim.Referee.Playing;
using IndexSim.Referee.Views;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal sealed class CompareCommand(Terminal terminal) : Command<ScenarioFileOptions>
{
    public override int Execute(
        CommandContext context,
        ScenarioFileOptions settings,
        CancellationToken cancellationToken
    )
    {
        Study study = settings.Load(terminal);
        var destination = new Destination(terminal, settings.Output);
        StudyResult real = RealStudy.Play(study, cancellationToken).Result;
        StudyResult simulated = study.Run(cancellation: cancellationToken);
        destination.Write(ComparisonView.Of(simulated, real), settings.Format);
        foreach (string warning in ResultView.Warnings(simulated).Concat(ResultView.Warnings(real)))
        {
            terminal.Warn(warning);
        }

        return real.Results.Any(result => result.IsFinished) ? ExitCode.Done : ExitCode.Failed;
    }
}
