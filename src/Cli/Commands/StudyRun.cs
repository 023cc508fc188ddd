using IndexSim.Cli.Output;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Cli.Commands;

/// <summary>
/// What <c>run</c>, <c>size</c>, <c>forecast</c> and <c>tune</c> share: resuming, progress, and keeping what had
/// finished at an interruption.
/// </summary>
internal sealed class StudyRun(Terminal terminal, StudyOptions settings)
{
    // About a minute's work for one case.
    private const double LongCase = 50e6;

    public bool ShowsDetails { get; init; }

    /// <summary>
    /// A small table cannot shrink far, so a long run on one takes much longer than its size suggests.
    /// </summary>
    public static void WarnIfLong(Study study, Terminal terminal)
    {
        double calls = study.MostSimulatedCalls;
        if (calls > LongCase)
        {
            terminal.Warn(
                $"A case may simulate {Figure.Number(calls, 2)} calls, which takes minutes. "
                    + "Less run.duration or run.operations is quicker."
            );
        }
    }

    public int Execute(Study study, CancellationToken cancellation)
    {
        var output = new ResultOutput(terminal, settings) { ShowsDetails = ShowsDetails };
        WarnIfLong(study, terminal);
        var journal = new Journal(terminal.JournalFolder);
        var options = new RunOptions
        {
            Jobs = settings.Jobs,
            Shard = settings.Shard,
            Journal = journal,
            Cancellation = cancellation,
        };
        int cases = study.CasesOf(settings.Shard).Count;
        Action<CaseProgress>? log =
            study.IsSizing || study.IsForecast || study.Goal is not null ? new ProgressLog(cases, terminal).Note : null;
        try
        {
            StudyResult result = ProgressDisplay.Watch(cases, terminal, progress =>
                study.Run(options with { Progress = progress ?? log })
            );
            if (journal.Resumed > 0)
            {
                terminal.Note($"note: {Figure.Count(journal.Resumed, "simulation")} came from an interrupted run.");
            }

            int exit = output.Write(result);
            journal.Discard();
            return exit;
        }
        catch (InterruptedException stop)
            when (stop.Finished is [{ Results.Count: > 0 } part, ..] && part.Study == study)
        {
            output.WriteUnfinished(part);
            string next = journal.Failure is null
                ? "They are kept: run the same command to go on."
                : $"They could not be kept for a rerun: {journal.Failure}";
            int finished = part.Results.DistinctBy(result => result.Case).Count();
            terminal.Note($"Interrupted after {finished} of {Figure.Count(cases, "case")}. {next}");
            return ExitCode.Interrupted;
        }
    }
}
