using System.Runtime.InteropServices;
using IndexSim.Cli.Output;

namespace IndexSim.Referee;

internal static class Program
{
    public static int Main(string[] args)
    {
        using var interrupt = new CancellationTokenSource();

        // No signal ends the process at once, since a server has to be stopped and its folder removed.
        void Interrupt(PosixSignalContext signal)
        {
            signal.Cancel = true;
            interrupt.Cancel();
        }

        using var controlC = PosixSignalRegistration.Create(PosixSignal.SIGINT, Interrupt);
        using var termination = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Interrupt);
        using var hangUp = PosixSignalRegistration.Create(PosixSignal.SIGHUP, Interrupt);
        return RefereeApp.Run(args, Terminal.OfConsole(), interrupt.Token);
    }
}
