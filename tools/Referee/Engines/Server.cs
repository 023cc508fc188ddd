using System.Collections.Concurrent;
using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using IndexSim.Core;
using IndexSim.Referee.Timing;

namespace IndexSim.Referee.Engines;

/// <summary>A database server, or one of its tools, as a child process in a case's folder.</summary>
internal sealed class Server : IDisposable
{
    // Servers refuse to run as root, and every Unix has this account.
    private const string UnprivilegedUser = "nobody";
    private const int LinesQuoted = 6;

    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(20);

    // Far longer than a server takes to start or stop on a busy machine.
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(3);

    private readonly Process _process;
    private readonly CancellationToken _cancellation;
    private readonly ConcurrentQueue<string> _output = new();

    public Server(RealCase realCase, string program, IEnumerable<string> arguments)
    {
        _cancellation = realCase.Cancellation;
        var start = new ProcessStartInfo(program, arguments)
        {
            WorkingDirectory = realCase.Folder,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };

        // Variables such as PGDATA and MYSQL_HOME could point it at someone's own database.
        start.Environment.Clear();
        start.Environment["PATH"] = Environment.GetEnvironmentVariable("PATH");
        start.Environment["TMPDIR"] = realCase.Folder;
        foreach ((string name, string? value) in Rig.Variables)
        {
            start.Environment[name] = value;
        }

        // MariaDB sizes its pool of IO threads by this, in a timed case.
        start.Environment["SLOWDEV_CPUS"] = "64";
        GiveToServers(realCase.Folder);
        start.UserName = Environment.IsPrivilegedProcess ? UnprivilegedUser : null;

        _process = Start(start);
        _process.StandardInput.Close();
        _process.OutputDataReceived += Remember;
        _process.ErrorDataReceived += Remember;
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
    }

    public int ProcessId => _process.Id;

    /// <summary>The full path of a program that is on the PATH, or else in one of some usual folders.</summary>
    /// <param name="name">The program.</param>
    /// <param name="usualFolders">Where packages put it.</param>
    /// <param name="advice">How to install it, as a sentence.</param>
    public static string Find(string name, IEnumerable<string> usualFolders, string advice)
    {
        string[] path = Environment.GetEnvironmentVariable("PATH")?.Split(Path.PathSeparator) ?? [];
        return path.Concat(usualFolders).Select(folder => Path.Combine(folder, name)).FirstOrDefault(Exists)
            ?? throw new MissingProgramException($"The program {name} was not found. {advice}");
    }

    /// <summary>Hands a folder and all in it to the account that servers run as.</summary>
    public static void GiveToServers(string folder)
    {
        if (Environment.IsPrivilegedProcess)
        {
            RunTool("chown", "-R", UnprivilegedUser, folder);
        }
    }

    public static void Signal(Process process, string signal) => RunTool("sh", "-c", $"kill -s {signal} {process.Id}");

    /// <summary>The user and system time so far of the server and its children, those that have ended too.</summary>
    public Duration CpuTime()
    {
        string children = File.ReadAllText($"/proc/{ProcessId}/task/{ProcessId}/children");
        IEnumerable<string> processes = children
            .Split(' ', StringSplitOptions.RemoveEmptyEntries)
            .Append($"{ProcessId}");
        return Duration.FromSeconds(processes.Sum(CpuSeconds));
    }

    /// <summary>Runs a tool, such as initdb, to its end, and returns the lines that it printed.</summary>
    public static string[] RunToEnd(RealCase realCase, string program, IEnumerable<string> arguments)
    {
        using var tool = new Server(realCase, program, arguments);
        tool.WaitForExit();
        return tool._process.ExitCode == 0 ? [.. tool._output] : throw tool.Failure("failed");
    }

    /// <summary>Asks again and again until the answer is yes, as long as the server runs.</summary>
    public void WaitUntil(Func<bool> isReady)
    {
        var waited = Stopwatch.StartNew();
        while (!isReady())
        {
            _cancellation.ThrowIfCancellationRequested();
            if (_process.WaitForExit(PollInterval))
            {
                WaitForExit();
                throw Failure("stopped");
            }

            if (waited.Elapsed > Patience)
            {
                throw Failure($"was not ready after {Patience.TotalMinutes} minutes");
            }
        }
    }

    /// <summary>Stops the server in good order, with the signal that it takes for that, such as INT.</summary>
    public void Stop(string signal)
    {
        Signal(_process, signal);
        WaitForExit();
    }

    /// <summary>Ends the server at once if it still runs, since its files are about to be removed.</summary>
    public void Dispose()
    {
        _process.Kill(entireProcessTree: true);
        _process.WaitForExit(Patience);
        _process.Dispose();
    }

    // After the program's name, the 12th to 15th fields are its own and its ended children's times, in hundredths.
    private static double CpuSeconds(string process)
    {
        string[] fields = File.ReadAllText($"/proc/{process}/stat").Split(") ")[^1].Split(' ');
        return fields[11..15].Sum(ticks => long.Parse(ticks, CultureInfo.InvariantCulture)) / 100.0;
    }

    // A package that has been removed can leave a link to nothing.
    private static bool Exists(string path) =>
        File.Exists(path) && File.ResolveLinkTarget(path, returnFinalTarget: true) is not { Exists: false };

    private static Process Start(ProcessStartInfo start)
    {
        try
        {
            return Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new MissingProgramException(error.Message);
        }
    }

    private static void RunTool(string program, params string[] arguments)
    {
        using Process tool = Process.Start(program, arguments);
        tool.WaitForExit();
    }

    private void WaitForExit() => _process.WaitForExitAsync(_cancellation).GetAwaiter().GetResult();

    private void Remember(object sender, DataReceivedEventArgs line)
    {
        if (!string.IsNullOrWhiteSpace(line.Data))
        {
            _output.Enqueue(line.Data);
        }
    }

    private CaseStoppedException Failure(string what)
    {
        string name = Path.GetFileName(_process.StartInfo.FileName);
        return RealCase.Unsupported($"{name} {what}. It said: {string.Join(" ", _output.TakeLast(LinesQuoted))}");
    }
}
