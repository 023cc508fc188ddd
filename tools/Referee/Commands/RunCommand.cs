using IndexSim.Cli.Output;
using IndexSim.Referee.Playing;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal sealed class RunCommand(Terminal terminal) : Command<ScenarioFileOptions>
{
    public override int Execute(
        CommandContext context,
        ScenarioFileOptions settings,
        CancellationToken cancellationToken
    )
    {
        Study study = settings.Load(terminal);
        var output = new ResultOutput(terminal, settings);
        return output.Write(RealStudy.Play(study, cancellationToken).Result);
    }
}
