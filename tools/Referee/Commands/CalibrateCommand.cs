using System.Text.Json.Nodes;
using IndexSim.Cli;
using IndexSim.Cli.Commands;
using IndexSim.Cli.Output;
using IndexSim.Referee.Timing;
using IndexSim.Reports.Documents;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal sealed class CalibrateCommand(Terminal terminal) : Command<FormatOptions>
{
    public override int Execute(CommandContext context, FormatOptions settings, CancellationToken cancellationToken)
    {
        Rig.Require();
        var destination = new Destination(terminal, settings.Output);
        Calibration measured = Calibration.Measure(terminal, cancellationToken);
        JsonObject cpu = measured.ToSettings();
        Sheet table = Columns.Table(
            measured.Tests,
            new("engine", test => test.Engine),
            new("operation", test => test.Operation),
            new(">reference", test => Figure.Time(test.Reference)),
            new(">here", test => Figure.Time(test.Here)),
            new(">speed", test => $"{test.Speed:0.00}")
        );
        var host = new JsonObject { ["host"] = new JsonObject { ["cpu"] = cpu } };
        var advice = new Paragraph(
            "The times are the CPU time of one operation. To simulate this machine, put this in a scenario. "
                + "If you run only one of these engines, take that engine's speed."
        );
        destination.Write(
            new Document([table, advice, new Paragraph(host.ToJsonString())], () => host, () => [cpu]),
            settings.Format
        );
        return ExitCode.Done;
    }
}
