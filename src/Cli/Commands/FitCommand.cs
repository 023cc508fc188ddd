using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Fitting;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class FitCommand(Terminal terminal) : Command<FitCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        var options = new RunOptions
        {
            // Three shapes share even two cores better side by side than one after another.
            Jobs = settings.Jobs ?? int.MaxValue,
            Cancellation = cancellationToken,
        };
        FittedScenario fit = ProgressDisplay.Watch(FittedScenario.UsualRuns, terminal, progress =>
            FittedScenario.From(
                settings.File,
                settings.Overrides,
                settings.Registry,
                options with
                {
                    Progress = progress,
                }
            )
        );

        // Standard output is the scenario's, unless that goes to a file.
        TextRenderer.Write(FitView.Of(fit), settings.Output is null ? terminal.Error : terminal.Out);
        if (fit.Json is null)
        {
            terminal.Note("No scenario was written. To accept the nearest values, raise \"within\" under \"expect\".");
            return ExitCode.Failed;
        }

        destination.Write(fit.Json);
        return ExitCode.Done;
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario that has \"expect\", such as one that import made from a server's counters.")]
        public string File { get; init; } = "";

        [CommandOption("-s|--set <PATH=VALUE>")]
        [Description("State a fact before the fit, as in --set host.cores=32. May be repeated.")]
        public string[] Overrides { get; init; } = [];

        [CommandOption("-j|--jobs <N>")]
        [Description("Shapes of skew to fit at once. By default, all three.")]
        public int? Jobs { get; init; }

        public override ValidationResult Validate() =>
            Jobs is null or >= 1 ? base.Validate() : ValidationResult.Error("--jobs must be 1 or more.");
    }
}
