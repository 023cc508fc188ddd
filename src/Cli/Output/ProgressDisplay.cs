using IndexSim.Studies;
using Spectre.Console;

namespace IndexSim.Cli;

/// <summary>Runs studies, with a progress bar if standard error is a terminal.</summary>
internal static class ProgressDisplay
{
    public static IReadOnlyList<StudyResult> Run(IReadOnlyList<Study> studies, int jobs, Terminal terminal, CancellationToken cancellation)
    {
        if (!terminal.Error.Profile.Capabilities.Interactive)
        {
            return Study.RunAll(studies, jobs, null, cancellation);
        }

        return terminal.Error.Progress().AutoClear(true)
            .Columns(new SpinnerColumn(), new ProgressBarColumn { Width = 16 }, new PercentageColumn(), new ElapsedTimeColumn(), new TaskDescriptionColumn { Alignment = Justify.Left })
            .Start(context =>
            {
                ProgressTask bar = context.AddTask("starting", maxValue: studies.Sum(study => study.Cases.Count));
                return Study.RunAll(studies, jobs, progress => Show(bar, progress), cancellation);
            });
    }

    private static void Show(ProgressTask bar, CaseProgress progress)
    {
        bar.Increment(progress.IsDone ? 1 : 0);
        bar.Description = Markup.Escape(Terminal.Harmless($"{progress.Case.Engine} on {progress.Case.Device}: {progress.Stage}"));
    }
}
