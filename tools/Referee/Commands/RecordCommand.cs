using System.ComponentModel;
using System.Text.Json;
using IndexSim.Cli;
using IndexSim.Cli.Output;
using IndexSim.Referee.Hunting;
using IndexSim.Studies.Accuracy;
using IndexSim.Studies.Results;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

/// <summary>Turns the scenarios that hunts have kept into the track record behind every likely error.</summary>
internal sealed class RecordCommand(Terminal terminal) : Command<RecordCommand.Options>
{
    // With fewer, not even the worst error is as large as nine in ten of those to come.
    private const int FewestScenarios = 9;

    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        List<Trial> trials = new Hunt(terminal, cancellationToken).ScoreAgain(settings.Folder);
        IEnumerable<string> lines = Entries(trials)
            .Select(entry => JsonSerializer.Serialize(entry, ResultWriter.Options));
        destination.Write($"[\n  {string.Join(",\n  ", lines)}\n]\n");
        return ExitCode.Done;
    }

    /// <summary>
    /// One entry for each preset and figure, and one more for each kind of limit that has enough scenarios.
    /// </summary>
    public static IEnumerable<RecordEntry> Entries(IEnumerable<Trial> trials)
    {
        var groups =
            from trial in trials
            from score in trial.Scores
            where trial.Error(score) is not null
            from limit in new[] { null, trial.LimitOf(score) }.Distinct()
            group score.Gap(trial.Simulated, trial.Real)!.Value by (trial.Preset, score.Headline.Name, Limit: limit);
        return from gaps in groups
            where gaps.Key.Limit is null || gaps.Count() >= FewestScenarios
            orderby gaps.Key.Preset, gaps.Key.Name, gaps.Key.Limit
            select new RecordEntry(gaps.Key.Preset, gaps.Key.Name, gaps.Key.Limit, gaps.Count(), NineInTen([.. gaps]));
    }

    // A new error is equally likely to fall into any of the n + 1 gaps between n earlier ones.
    private static double NineInTen(double[] errors)
    {
        int rank = Math.Min(errors.Length, (int)Math.Ceiling(0.9 * (errors.Length + 1)));
        return Math.Round(errors.Order().ElementAt(rank - 1), 3, MidpointRounding.ToPositiveInfinity);
    }

    internal sealed class Options : CommandSettings
    {
        [CommandArgument(0, "<FOLDER>")]
        [Description("Scenarios that hunts saved with --keep, in this folder or below it.")]
        public string Folder { get; init; } = "";

        [CommandOption("-o|--output <FILE>")]
        [Description("Write to this file.")]
        public string? Output { get; init; }
    }
}
