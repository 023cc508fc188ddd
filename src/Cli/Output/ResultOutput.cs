using IndexSim.Cli.Commands;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Cli.Output;

/// <summary>Where a study's results go, with their notes and the exit code that they call for.</summary>
internal sealed class ResultOutput : IDisposable
{
    private readonly Terminal _terminal;
    private readonly FormatOptions _settings;
    private readonly Destination _destination;
    private readonly Destination? _report;

    public ResultOutput(Terminal terminal, FormatOptions settings, params IEnumerable<string> inputs)
    {
        string? report = (settings as IReportOptions)?.Report;
        if (AreSameFile(report, settings.Output))
        {
            throw new InputException(
                new Origin(report!),
                "--report and --output name the same file. Choose another name for one."
            );
        }

        _terminal = terminal;
        _settings = settings;
        _destination = new Destination(terminal, settings.Output, inputs);
        try
        {
            _report = report is null ? null : new Destination(terminal, report, inputs);
        }
        catch (InputException)
        {
            _destination.Dispose();
            throw;
        }
    }

    public bool ShowsDetails { get; init; }

    public int Write(StudyResult result)
    {
        string? extension = Path.GetExtension(_settings.Output)?.ToLowerInvariant();
        if (_settings.FormatName is null && extension is ".html" or ".htm")
        {
            _destination.Write(ReportPage.Of(result));
        }
        else
        {
            _destination.Write(View(result), _settings.Format);
        }

        _report?.Write(ReportPage.Of(result));
        foreach (string warning in ResultView.Warnings(result))
        {
            _terminal.Warn(warning);
        }

        // A shard cannot judge the whole, and a scheduler would take a failure for a crash.
        return result.Shard is null ? Conclude(result) : ExitCode.Done;
    }

    /// <summary>Goes to standard output, since a file would pass for a whole result and might replace one.</summary>
    public void WriteUnfinished(StudyResult part)
    {
        using var screen = new Destination(_terminal, null);
        screen.Write(View(part), _settings.Output is null ? _settings.Format : OutputFormat.Table);
    }

    public void Dispose()
    {
        _destination.Dispose();
        _report?.Dispose();
    }

    private static bool AreSameFile(string? one, string? other) =>
        one is { Length: > 0 } && other is { Length: > 0 } && Path.GetFullPath(one) == Path.GetFullPath(other);

    // Says what failed, if anything did, and gives the exit code.
    private int Conclude(StudyResult result)
    {
        if (SizingQuestion.Of(result).Any(question => question.Recommended is null))
        {
            _terminal.Note("No candidate meets the requirements.");
            return ExitCode.Failed;
        }

        int failures = result.Checks().Count(check => check.Outcome == Outcome.Failed);
        if (failures > 0)
        {
            _terminal.Note($"{Figure.Count(failures, "expectation")} failed.");
            return ExitCode.Failed;
        }

        return result.Results.Any(one => one.IsFinished) ? ExitCode.Done : ExitCode.Failed;
    }

    private Document View(StudyResult result) => ResultView.Of(result, ShowsDetails);
}
