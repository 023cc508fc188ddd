using System.ComponentModel;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal class StudyOptions : ReportingOptions
{
    [CommandArgument(0, "<FILE>")]
    [Description("A scenario file, or a bundled scenario's name.")]
    public string File { get; init; } = "";

    [CommandOption("--shard <I/N>")]
    [Description("Run only part I of N, counted from 1, and print JSON. \"indexsim merge\" joins the parts.")]
    public string? ShardText { get; init; }

    public Shard? Shard => ShardText is null ? null : Shard.Parse(ShardText);

    protected override OutputFormat UsualFormat => Shard is null ? OutputFormat.Table : OutputFormat.Json;

    public override ValidationResult Validate() =>
        ShardText is null || Shard is not null
            ? base.Validate()
            : ValidationResult.Error("Write --shard I/N, with I from 1 to N and N up to 10,000, as in --shard 2/8.");
}

/// <summary>
/// What <c>run</c> and <c>size</c> share: resuming, progress, and keeping what had finished at an interruption.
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
        if (study.Cases.Max(one => CaseSize.Effort(one.Spec) / one.Spec.Scale.Factor) is > LongCase and var effort)
        {
            terminal.Warn(
                $"A case may simulate {Figure.Number(effort, 2)} calls, which takes minutes. "
                    + "Less run.duration or run.operations is quicker."
            );
        }
    }

    public int Execute(Study study, CancellationToken cancellation)
    {
        using var output = new ResultOutput(terminal, settings, settings.File) { ShowsDetails = ShowsDetails };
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
        try
        {
            StudyResult result = ProgressDisplay.Watch(cases, terminal, progress =>
                study.Run(options with { Progress = progress })
            );
            if (journal.Resumed > 0)
            {
                terminal.Note($"note: {Figure.Count(journal.Resumed, "simulation")} came from an interrupted run.");
            }

            int exit = output.Write(result);
            journal.Discard();
            return exit;
        }
        catch (InterruptedException stop) when (stop.Finished is [{ Results.Count: > 0 } part])
        {
            output.WriteUnfinished(part);
            string next = journal.Failure is null
                ? "They are kept: run the same command to go on."
                : $"They could not be kept for a rerun: {journal.Failure}";
            terminal.Note(
                $"Interrupted after {part.Results.DistinctBy(result => result.Case).Count()} of "
                    + $"{Figure.Count(cases, "case")}. {next}"
            );
            return ExitCode.Interrupted;
        }
    }
}
