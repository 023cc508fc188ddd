using IndexSim.Cli.Output;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ForecastCommand(Terminal terminal) : Command<DecisionOptions>
{
    public override int Execute(
        CommandContext context,
        DecisionOptions settings,
        CancellationToken cancellationToken
    ) =>
        new StudyRun(terminal, settings).Execute(
            Study.Load(settings.File, settings.Assignments, settings.Registry).ForForecast(),
            cancellationToken
        );
}
