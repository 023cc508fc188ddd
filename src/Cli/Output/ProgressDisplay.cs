using IndexSim.Reports.Documents;
using IndexSim.Studies;
using Spectre.Console;

namespace IndexSim.Cli.Output;

/// <summary>Runs cases, with a progress bar if standard error is a terminal.</summary>
internal static class ProgressDisplay
{
    public static T Watch<T>(int cases, Terminal terminal, Func<Action<CaseProgress>?, T> run)
    {
        if (!terminal.Error.Profile.Capabilities.Interactive)
        {
            return run(null);
        }

        return terminal
            .Error.Progress()
            .AutoClear(true)
            .Columns(
                new SpinnerColumn(),
                new ProgressBarColumn { Width = 16 },
                new PercentageColumn(),
                new ElapsedTimeColumn(),
                new TaskDescriptionColumn { Alignment = Justify.Left }
            )
            .Start(context =>
            {
                ProgressTask bar = context.AddTask("starting", maxValue: cases);
                return run(progress => Show(bar, progress));
            });
    }

    private static void Show(ProgressTask bar, CaseProgress progress)
    {
        bar.Increment(progress.IsDone ? 1 : 0);
        bar.Description = Markup.Escape(
            PlainText.Sanitise($"{progress.Case.Engine} on {progress.Case.Device}: {progress.Stage}")
        );
    }
}
