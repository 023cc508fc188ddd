using IndexSim.Studies;

namespace IndexSim.Cli;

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
        if (
            report is { Length: > 0 }
            && settings.Output is { Length: > 0 } output
            && Path.GetFullPath(report) == Path.GetFullPath(output)
        )
        {
            throw new InputException(
                new Origin(report),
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
        if (
            _settings.FormatName is null
            && Path.GetExtension(_settings.Output)?.ToLowerInvariant() is ".html" or ".htm"
        )
        {
            _destination.Write(ReportPage.Of(result));
        }
        else
        {
            _destination.Write(View(result), _settings.Format);
        }

        _report?.Write(ReportPage.Of(result));
        foreach (string warning in RunView.Warnings(result))
        {
            _terminal.Warn(warning);
        }

        int failures = result.Checks().Count(check => check.Outcome == Outcome.Failed);
        bool isAnswered =
            !result.Study.IsSizing
            || Ranking.Questions(result).All(question => question.Any(one => one.Sizing!.Recommended));
        if (result.Shard is null && (failures > 0 || !isAnswered))
        {
            _terminal.Note(
                isAnswered ? $"{Figure.Count(failures, "expectation")} failed." : "No candidate meets the requirements."
            );
        }

        // A shard cannot judge the whole, and a scheduler would take a failure for a crash.
        return result.Shard is not null || (failures == 0 && isAnswered && result.Results.Any(one => one.IsFinished))
            ? ExitCode.Done
            : ExitCode.Failed;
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

    private Document View(StudyResult result) =>
        result.Study.IsSizing ? SizingView.Of(result) : RunView.Of(result, ShowsDetails);
}
