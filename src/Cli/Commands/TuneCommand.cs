using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using IndexSim.Studies.Tuning;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class TuneCommand(Terminal terminal) : Command<TuneCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var goal = new Goal(settings.Minimise ?? settings.Maximise!, Maximise: settings.Maximise is not null)
        {
            RisksDurability = settings.RisksDurability,
            Keep = settings.Keep,
        };
        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        return new StudyRun(terminal, settings).Execute(study.ForTuning(goal), cancellationToken);
    }

    internal sealed class Options : DecisionOptions
    {
        [CommandOption("--minimise|--minimize <METRIC>")]
        [Description("The figure to make least, such as writeAmp, latencyP99 or cost.")]
        public string? Minimise { get; init; }

        [CommandOption("--maximise|--maximize <METRIC>")]
        [Description("The figure to make greatest, such as throughput.")]
        public string? Maximise { get; init; }

        [CommandOption("--keep <OPTION>")]
        [Description("Leave this option of the engine as it is. May be repeated.")]
        public string[] Keep { get; init; } = [];

        [CommandOption("--risk-durability")]
        [Description("Also try the options with which a crash can lose commits or damage the data.")]
        public bool RisksDurability { get; init; }

        public override ValidationResult Validate() =>
            (Minimise is null) == (Maximise is null)
                ? ValidationResult.Error("Give one goal, as in --minimise writeAmp or --maximise throughput.")
                : base.Validate();
    }
}
