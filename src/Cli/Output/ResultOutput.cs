using IndexSim.Cli.Commands;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Memos;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Cli.Output;

/// <summary>Where a study's results go, with their notes and the exit code that they call for.</summary>
internal sealed class ResultOutput
{
    private readonly Terminal _terminal;
    private readonly FormatOptions _settings;
    private readonly Destination _destination;
    private readonly Destination? _report;
    private readonly Destination? _memo;

    public ResultOutput(Terminal terminal, FormatOptions settings)
    {
        string? report = (settings as IReportOptions)?.Report;
        string? memo = (settings as DecisionOptions)?.Memo;
        _terminal = terminal;
        _settings = settings;
        _destination = new Destination(terminal, settings.Output);
        _report = report is null ? null : new Destination(terminal, report);
        _memo = memo is null ? null : new Destination(terminal, memo);
        RefuseSameFile("--report", report, settings.Output);
        RefuseSameFile("--memo", memo, settings.Output);
        if (memo is not null && report is not null && RealPath.AreSame(memo, report))
        {
            throw new InputException(
                new Origin(memo),
                "--memo and --report name the same file. Choose another name for one."
            );
        }
    }

    public bool ShowsDetails { get; init; }

    public int Write(StudyResult result)
    {
        if (_settings.Format == OutputFormat.Html)
        {
            _destination.Write(ReportPage.Of(result));
        }
        else
        {
            _destination.Write(View(result), _settings.Format);
        }

        _report?.Write(ReportPage.Of(result));
        _memo?.Write(MemoPage.Of(result));
        foreach (string warning in ResultView.Warnings(result))
        {
            _terminal.Warn(warning);
        }

        // A shard cannot judge the whole, and a scheduler would take a failure for a crash.
        return result.Shard is null ? Conclude(result) : ExitCode.Done;
    }

    /// <summary>For an answer that is not a study's results, whose report is the answer itself as a page.</summary>
    public void Write(Document answer)
    {
        _destination.Write(answer, _settings.Format);
        _report?.Write(answer, OutputFormat.Html);
    }

    /// <summary>Goes to standard output, since a file would pass for a whole result and might replace one.</summary>
    public void WriteUnfinished(StudyResult part)
    {
        var screen = new Destination(_terminal, null);
        screen.Write(View(part), _settings.Output is null ? _settings.Format : OutputFormat.Table);
    }

    private static void RefuseSameFile(string flag, string? page, string? output)
    {
        if (page is null)
        {
            return;
        }

        if (output is not null && RealPath.AreSame(page, output))
        {
            throw new InputException(
                new Origin(page),
                $"{flag} and --output name the same file. Choose another name for one."
            );
        }

        bool isDevice = Path.GetFullPath(page).StartsWith("/dev/", StringComparison.Ordinal);
        if (output is null && !isDevice && RealPath.AreSame(page, "/dev/stdout"))
        {
            throw new InputException(
                new Origin(page),
                $"{flag} and standard output go to the same file. Choose another name for one."
            );
        }
    }

    // Says what failed, if anything did, and gives the exit code.
    private int Conclude(StudyResult result)
    {
        if (SizingQuestion.Of(result).Any(question => question.Recommended is null))
        {
            _terminal.Note("No candidate meets the requirements.");
            return ExitCode.Failed;
        }

        if (result.BestTuned is { Tuned: var tuned })
        {
            return tuned!.Meets ? ExitCode.Done : ExitCode.Failed;
        }

        int failures = result.Checks().Count(check => check.Outcome == Outcome.Failed);
        if (failures > 0)
        {
            _terminal.Note($"{Figure.Count(failures, "expectation")} failed.");
            return ExitCode.Failed;
        }

        return result.Results.Any(one => one.IsFinished || one.Forecast?.Months.Count > 0)
            ? ExitCode.Done
            : ExitCode.Failed;
    }

    private Document View(StudyResult result) => ResultView.Of(result, ShowsDetails);
}
