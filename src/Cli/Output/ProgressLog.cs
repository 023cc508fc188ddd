using System.Diagnostics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Cli.Output;

/// <summary>Progress as occasional lines, for a long job whose standard error goes to a file or a pipe.</summary>
internal sealed class ProgressLog(int cases, Terminal terminal)
{
    // Long enough that a quick job prints nothing.
    private static readonly TimeSpan Quiet = TimeSpan.FromSeconds(30);

    private readonly Stopwatch _sinceLine = Stopwatch.StartNew();
    private readonly Lock _lock = new();
    private int _done;

    public void Note(CaseProgress progress)
    {
        lock (_lock)
        {
            _done += progress.IsDone ? 1 : 0;
            if (_sinceLine.Elapsed < Quiet || progress.IsDone && _done == cases)
            {
                return;
            }

            _sinceLine.Restart();
            terminal.Note(
                $"{_done} of {Figure.Count(cases, "case")} done. "
                    + $"{progress.Case.Engine} on {progress.Case.Device}: {progress.Stage}."
            );
        }
    }
}
