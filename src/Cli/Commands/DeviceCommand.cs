using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class DeviceCommand(Terminal terminal) : Command<DeviceCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        if (settings.Sweeps.Length > 0)
        {
            throw new InputException(
                new Origin("--sweep"),
                "A device is tested as it is. To sweep it, run a scenario with the raw engine."
            );
        }

        Registry registry = settings.Registry;
        IEnumerable<string> overrides = settings.Overrides.Select(assignment =>
            assignment.StartsWith("devices.", StringComparison.Ordinal) ? assignment : $"devices.{assignment}"
        );
        Study study = DeviceBench.StudyOf(settings.Name, "indexsim device", overrides, registry);
        var destination = new Destination(terminal, settings.Output);
        DeviceReport report = new DeviceBench(study, registry).Run(settings.Jobs, cancellation: cancellationToken);
        destination.Write(DeviceView.Of(report), settings.Format);
        foreach (string note in report.Device.Settings.Notes())
        {
            terminal.Warn(note);
        }

        return ExitCode.Done;
    }

    internal sealed class Options : RunningOptions
    {
        [CommandArgument(0, "<NAME_OR_FILE>")]
        [Description("A device's name, or a file with its figures. --set takes its keys, as in --set capacity=2TB.")]
        public string Name { get; init; } = "";
    }
}
