using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ValidateCommand(Terminal terminal) : Command<ValidateCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        string[] sources = [.. settings.Paths.SelectMany(Expand)];
        Study[] all = Load(sources, settings);
        Study[] studies = [.. all.Where(study => study.Scenario.Expect.Count > 0)];
        if (studies.Length == 0)
        {
            throw new InputException(
                new Origin(string.Join(", ", settings.Paths)),
                "There is nothing to validate: no scenario here has \"expect\"."
            );
        }

        foreach (Study skipped in all.Except(studies))
        {
            terminal.Note($"note: {skipped.Title} has no \"expect\", and was skipped.");
        }

        var destination = new Destination(terminal, settings.Output);
        IReadOnlyList<StudyResult> results = ProgressDisplay.Watch(
            studies.Sum(study => study.Cases.Count),
            terminal,
            progress => Study.RunAll(studies, settings.Jobs, progress, cancellationToken)
        );
        destination.Write(ChecksView.Of(results), settings.Format);
        return results.SelectMany(result => result.Checks()).Any(check => check.Outcome == Outcome.Failed)
            ? ExitCode.Failed
            : ExitCode.Done;
    }

    private static Study[] Load(string[] sources, Options settings)
    {
        if (sources.Length > 0)
        {
            return [.. sources.Select(source => Study.Load(source, settings.Assignments, settings.Registry))];
        }

        IEnumerable<BundledScenario> bundled = Bundle.Scenarios.Where(scenario => scenario.HasExpectations);
        return [.. bundled.Select(one => Study.Parse(one.Text, one.Name, settings.Assignments, settings.Registry))];
    }

    // A folder on disk, a folder of bundled scenarios, or one scenario.
    private static IEnumerable<string> Expand(string path)
    {
        if (!Directory.Exists(path))
        {
            return Bundle
                .Scenarios.Where(scenario => !File.Exists(path) && scenario.Folder.Split('/').Contains(path))
                .Select(scenario => scenario.Name)
                .DefaultIfEmpty(path);
        }

        string[] files = Directory.GetFiles(path, "*.json", new EnumerationOptions { RecurseSubdirectories = true });
        return files.Length > 0
            ? files.Order(StringComparer.Ordinal)
            : throw new InputException(new Origin(path), "This folder has no .json files.");
    }

    internal sealed class Options : RunningOptions
    {
        [CommandArgument(0, "[PATH]")]
        [Description(
            "Scenario files, folders of them, or bundled groups such as theory. By default, all bundled scenarios."
        )]
        public string[] Paths { get; init; } = [];
    }
}
