using IndexSim.Cli;
using IndexSim.Cli.Output;
using Spectre.Console;

using var interrupt = new CancellationTokenSource();
Console.CancelKeyPress += (_, press) =>
{
    // The first Ctrl-C stops the run in good order; a second ends the process.
    press.Cancel = !interrupt.IsCancellationRequested;
    interrupt.Cancel();
};

IAnsiConsole Open(TextWriter writer, bool isRedirected) =>
    isRedirected
        ? Terminal.Plain(writer)
        : AnsiConsole.Create(new AnsiConsoleSettings { Out = new AnsiConsoleOutput(writer) });

return App.Run(
    args,
    new Terminal(Open(Console.Out, Console.IsOutputRedirected), Open(Console.Error, Console.IsErrorRedirected)),
    interrupt.Token
);
