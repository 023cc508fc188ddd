using System.Runtime.InteropServices;
using IndexSim.Cli;
using IndexSim.Cli.Output;

using var interrupt = new CancellationTokenSource();
Console.CancelKeyPress += (_, press) =>
{
    // The first Ctrl-C stops the run in good order; a second ends the process.
    press.Cancel = !interrupt.IsCancellationRequested;
    interrupt.Cancel();
};

// `timeout` sends SIGTERM twice, so a second one means nothing. A deadline ends a command that is stuck on its input.
// It is assumed to be ample for printing what has finished, and is within the 30 seconds that Slurm allows by default.
TimeSpan grace = TimeSpan.FromSeconds(10);
using var deadline = new Timer(_ => Environment.Exit(ExitCode.Interrupted));
using var termination = PosixSignalRegistration.Create(PosixSignal.SIGTERM, signal =>
{
    signal.Cancel = true;
    deadline.Change(grace, Timeout.InfiniteTimeSpan);
    interrupt.Cancel();
});

return App.Run(args, Terminal.OfConsole(), interrupt.Token);
