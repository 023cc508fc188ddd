using IndexSim.Cli;
using IndexSim.Cli.Output;

namespace IndexSim.Tests;

/// <summary>An <c>indexsim serve</c> on a free port, in this process.</summary>
public sealed class Laboratory : IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private readonly Task<int> _exit;

    public Laboratory()
    {
        using var output = new FirstLine();
        var terminal = new Terminal(Terminal.Plain(output), Terminal.Plain(TextWriter.Null))
        {
            JournalFolder = Shell.Journal,
        };
        _exit = Task.Factory.StartNew(
            () => App.Run(["serve", "--port", "0", "--no-browser"], terminal, _stop.Token),
            TaskCreationOptions.LongRunning
        );
        Assert.Equal(0, Task.WaitAny(output.Line, _exit));
        Address = new Uri(output.Line.Result);
    }

    public Uri Address { get; }

    /// <summary>Stops it as Ctrl-C does, and returns its exit code.</summary>
    public int Stop()
    {
        _stop.Cancel();
        return _exit.Result;
    }

    public void Dispose()
    {
        Stop();
        _stop.Dispose();
    }

    private sealed class FirstLine : StringWriter
    {
        private readonly TaskCompletionSource<string> _line = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public Task<string> Line => _line.Task;

        public override void Flush() => _line.TrySetResult(ToString().Trim());
    }
}
