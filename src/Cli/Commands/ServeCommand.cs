using System.ComponentModel;
using System.Diagnostics;
using System.Net.Sockets;
using IndexSim.Cli.Output;
using IndexSim.Lab.Hosting;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ServeCommand(Terminal terminal) : Command<ServeCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        void Started(Uri address)
        {
            TextWriter output = terminal.Out.Profile.Out.Writer;
            output.WriteLine(address);
            output.Flush();
            terminal.Note("The laboratory is open at that address, to this machine alone. Ctrl-C closes it.");
            if (!settings.NoBrowser)
            {
                Open(address);
            }
        }

        try
        {
            LabServer.Run(settings.Port, Print, Started, cancellationToken).GetAwaiter().GetResult();
            return ExitCode.Done;
        }
        catch (Exception error) when (error is IOException or SocketException)
        {
            throw new InputException(
                new Origin("--port"),
                $"Port {settings.Port} is in use or not allowed. Choose another, or 0 for any free one."
            );
        }
    }

    private Printed Print(IReadOnlyList<string> arguments, CancellationToken cancellation)
    {
        using var output = new StringWriter();
        using var notes = new StringWriter();
        Terminal silent = terminal with { Out = Terminal.Plain(output), Error = Terminal.Plain(notes) };
        App.Run([.. arguments], silent, cancellation);
        return new Printed(output.ToString(), notes.ToString());
    }

    private void Open(Uri address)
    {
        try
        {
            Process.Start(new ProcessStartInfo(address.ToString()) { UseShellExecute = true })?.Dispose();
        }
        catch (Win32Exception)
        {
            terminal.Note("No browser could be started, so open the address yourself.");
        }
    }

    internal sealed class Options : CommandSettings
    {
        // It is fixed so that a teacher's link works on every student's machine.
        private const int UsualPort = 5987;

        [CommandOption("--port <N>")]
        [Description("The port to listen on, or 0 for any free one. By default 5987.")]
        public int Port { get; init; } = UsualPort;

        [CommandOption("--no-browser")]
        [Description("Only print the address.")]
        public bool NoBrowser { get; init; }

        public override ValidationResult Validate() =>
            Port is >= 0 and <= ushort.MaxValue
                ? base.Validate()
                : ValidationResult.Error("--port must be from 0 to 65535.");
    }
}
