using System.ComponentModel;
using IndexSim.Cli;
using IndexSim.Cli.Commands;
using IndexSim.Cli.Output;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Hunting;
using IndexSim.Referee.Timing;
using IndexSim.Referee.Views;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal sealed class HuntCommand(Terminal terminal) : Command<HuntCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        if (settings.Timed)
        {
            Rig.Require();
        }

        var destination = new Destination(terminal, settings.Output);
        var hunt = new Hunt(terminal, cancellationToken) { IsTimed = settings.Timed };
        List<Trial> trials = settings.Again is { } folder ? hunt.ScoreAgain(folder) : Draw(hunt, settings);
        destination.Write(HuntView.Of(trials), settings.Format);
        return trials.Count > 0 ? ExitCode.Done : ExitCode.Failed;
    }

    private static List<Trial> Draw(Hunt hunt, Options settings)
    {
        Hunt.MakeFolder(settings.Save);
        Hunt.MakeFolder(settings.Keep ?? settings.Save);
        List<Trial> all = [];
        foreach (IRealPreset preset in settings.Presets)
        {
            List<Trial> trials = hunt.Draw(preset, settings.Seed, settings.Count, settings.Keep);
            if (trials.MaxBy(trial => trial.WorstError) is { WorstError: > 0 } worst)
            {
                hunt.SaveShrunk(worst, settings.Tries, settings.Save);
            }

            all.AddRange(trials);
        }

        return all;
    }

    internal sealed class Options : FormatOptions
    {
        private const int MostScenarios = 10_000;

        [CommandOption("--engine <NAME>")]
        [Description("The engine to hunt on. May be repeated. By default, all that the referee runs.")]
        public string[] Engines { get; init; } = [];

        [CommandOption("--timed")]
        [Description("Compare throughput, latency and CPU time on emulated devices, and not counts.")]
        public bool Timed { get; init; }

        [CommandOption("--seed <N>")]
        [Description("The same seed draws the same scenarios. By default 1.")]
        public long Seed { get; init; } = 1;

        [CommandOption("--count <N>")]
        [Description("Scenarios for each engine. By default 10.")]
        public int Count { get; init; } = 10;

        [CommandOption("--tries <N>")]
        [Description("How many simpler scenarios to try in place of the worst. By default 12.")]
        public int Tries { get; init; } = 12;

        [CommandOption("--save <FOLDER>")]
        [Description("Where each engine's worst scenario goes. By default the working folder.")]
        public string Save { get; init; } = ".";

        [CommandOption("--keep <FOLDER>")]
        [Description("Also save every scenario there, with the real figures.")]
        public string? Keep { get; init; }

        [CommandOption("--again <FOLDER>")]
        [Description("Score the scenarios that --keep saved against today's models, without the real engine.")]
        public string? Again { get; init; }

        public IEnumerable<IRealPreset> Presets =>
            Engines.Length == 0
                ? RealPresets.All.Where(CanHunt)
                : Engines.Select(name => RealPresets.Find(name)!).Distinct();

        public override ValidationResult Validate()
        {
            if (Array.Find(Engines, name => RealPresets.Find(name) is null) is { } unknown)
            {
                string suggestion = Spelling.Suggest(unknown, RealPresets.Names);
                return ValidationResult.Error($"The referee does not run \"{unknown}\". {suggestion}");
            }

            if (Presets.FirstOrDefault(preset => !CanHunt(preset)) is { } untimed)
            {
                return ValidationResult.Error($"{untimed.Name} has one client here, so it has no timed hunt.");
            }

            if (Count is < 1 or > MostScenarios || Tries < 0)
            {
                return ValidationResult.Error($"--count must be from 1 to {MostScenarios:N0}, and --tries 0 or more.");
            }

            return Again is not null && (Keep is not null || Engines.Length > 0)
                ? ValidationResult.Error("--again draws nothing, so it takes no --engine or --keep.")
                : base.Validate();
        }

        private bool CanHunt(IRealPreset preset) => !Timed || preset is ITimedPreset;
    }
}
