using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Host;
using IndexSim.Referee.Playing;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal sealed class CaptureCommand(Terminal terminal) : Command<CaptureCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = settings.Load(terminal);
        if (study.Cases is not [{ Spec: { Mode: RunMode.Timed, Phases: [.., { Duration: not null }] } }])
        {
            throw new InputException(
                new Origin(settings.File),
                "A capture is of one timed case, on the device simple or cloud-volume, with a run.duration."
            );
        }

        var output = new ResultOutput(terminal, settings);
        return output.Write(RealStudy.Play(study, cancellationToken, Path.GetFullPath(settings.Folder)).Result);
    }

    internal sealed class Options : ScenarioFileOptions
    {
        [CommandOption("--folder <FOLDER>")]
        [Description("An empty or new folder for the server's monitoring output.")]
        public string Folder { get; init; } = "captures";
    }
}
