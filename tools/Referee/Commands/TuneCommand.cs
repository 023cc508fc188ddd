using System.ComponentModel;
using IndexSim.Cli;
using IndexSim.Cli.Output;
using IndexSim.Referee.Playing;
using IndexSim.Referee.Views;
using IndexSim.Studies;
using IndexSim.Studies.Tuning;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

/// <summary>
/// Tunes a scenario, and plays it on the real engine with today's options and with the proposed ones.
/// </summary>
internal sealed class TuneCommand(Terminal terminal) : Command<TuneCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study today = settings.Load(terminal);
        if (today.Cases.Count > 1)
        {
            throw new InputException(new Origin(settings.File), "A tuning is checked on one case at a time.");
        }

        var destination = new Destination(terminal, settings.Output);
        Study study = today.ForTuning(new Goal(settings.Minimise ?? settings.Maximise!, settings.Maximise is not null));
        Tuned tuned = study.Run(Environment.ProcessorCount, cancellation: cancellationToken).Results[0].Tuned!;
        IEnumerable<string> changes = tuned.Options.Select(option =>
            $"engines.options.{option.Key}={option.Value!.ToJsonString()}"
        );
        Study changed = PlayableStudy.Load(settings.File, [.. settings.Assignments, .. changes], settings.Registry, _ =>
        { });

        CaseResult Play(Study one) => RealStudy.Play(one, cancellationToken).Result.Results[^1];
        CaseResult[] real = [Play(today), Play(changed)];
        string metric = study.Goal!.Metric;
        destination.Write(GainView.Of(metric, tuned, real[0][metric], real[1][metric]), settings.Format);
        foreach (string warning in real.SelectMany(result => result.Warnings).Distinct())
        {
            terminal.Warn(warning);
        }

        return real.All(result => result[metric] is not null) ? ExitCode.Done : ExitCode.Failed;
    }

    internal sealed class Options : ScenarioFileOptions
    {
        [CommandOption("--minimise <METRIC>")]
        [Description("The figure to make least.")]
        public string? Minimise { get; init; }

        [CommandOption("--maximise <METRIC>")]
        [Description("The figure to make greatest.")]
        public string? Maximise { get; init; }

        public override ValidationResult Validate() =>
            (Minimise is null) == (Maximise is null)
                ? ValidationResult.Error("Give one goal, as in --minimise writeAmp.")
                : base.Validate();
    }
}
