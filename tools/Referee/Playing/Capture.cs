using System.Diagnostics;
using IndexSim.Core;
using IndexSim.Referee.Engines;
using IndexSim.Studies.Monitoring;

namespace IndexSim.Referee.Playing;

/// <summary>Runs the script that users get from <c>indexsim new capture-...</c> on an engine that is at work.</summary>
internal sealed class Capture : IDisposable
{
    // The script needs this long for its queries, and has to end while the clients are still busy.
    private const int MarginSeconds = 2;

    private readonly Process _shell;

    public Capture(RealEngine engine, string folder, Duration length)
    {
        (string script, string[] arguments) = engine.Monitoring();
        var start = new ProcessStartInfo("sh", ["-c", CaptureScripts.Find(script)!, script, .. arguments]);

        // Variables such as PGHOST could point the client at someone's own database.
        start.Environment.Clear();
        start.Environment["PATH"] = Environment.GetEnvironmentVariable("PATH");
        start.Environment["FOLDER"] = folder;
        start.Environment["INTERVAL"] = $"{Math.Max(1, (int)length.Seconds - MarginSeconds)}";
        _shell = Process.Start(start)!;
    }

    public void Finish()
    {
        _shell.WaitForExit();
        if (_shell.ExitCode != 0)
        {
            throw RealCase.Unsupported("The capture script failed, for the reason that it printed.");
        }
    }

    public void Dispose()
    {
        _shell.Kill(entireProcessTree: true);
        _shell.Dispose();
    }
}
