using System.Diagnostics;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Timing;

/// <summary>
/// The library slowdev.c has to be in a process from its start. So a command that times an engine builds the library,
/// and is then run again, whole, in a process that has it.
/// </summary>
internal static class Rig
{
    private const string StateVariable = "SLOWDEV";
    private const string FolderVariable = "SLOWDEV_DIR";
    private const string PreloadVariable = "LD_PRELOAD";

    // More than the library's state takes.
    private const int StateSize = 1 << 20;

    /// <summary>The file that holds the emulated device's state, or null if the library is not loaded.</summary>
    public static string? StateFile => Environment.GetEnvironmentVariable(StateVariable);

    /// <summary>What a server needs in its environment to share the device.</summary>
    public static IEnumerable<(string Name, string? Value)> Variables =>
        StateFile is null
            ? []
            : new[] { StateVariable, FolderVariable, PreloadVariable }.Select(name =>
                (name, Environment.GetEnvironmentVariable(name))
            );

    /// <exception cref="RigNeededException">This process does not have the library.</exception>
    public static void Require()
    {
        if (StateFile is null)
        {
            throw new RigNeededException();
        }
    }

    /// <summary>Runs the referee with the library, and returns its exit code.</summary>
    public static int RunInside(string[] args, CancellationToken cancellation)
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory("referee-");
        try
        {
            using Process referee = Process.Start(Prepare(folder.FullName, args))!;
            using CancellationTokenRegistration forwarding = cancellation.Register(() =>
                Server.Signal(referee, "TERM")
            );
            referee.WaitForExit();
            return referee.ExitCode;
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static ProcessStartInfo Prepare(string folder, string[] args)
    {
        string library = Compile(folder);
        string state = Path.Combine(folder, "state");
        File.WriteAllBytes(state, new byte[StateSize]);
        string cases = Directory.CreateDirectory(Path.Combine(folder, "cases")).FullName;
        Server.GiveToServers(folder);

        var start = new ProcessStartInfo(Path.Combine(AppContext.BaseDirectory, "referee"), args);
        start.Environment[PreloadVariable] = library;
        start.Environment[StateVariable] = state;
        start.Environment[FolderVariable] = cases;
        start.Environment["TMPDIR"] = cases;

        // Code that is compiled again in the background would count as the engine's CPU time.
        start.Environment["DOTNET_TieredCompilation"] = "0";
        return start;
    }

    private static string Compile(string folder)
    {
        string compiler = Server.Find("cc", [], "Timed mode needs a C compiler, on Debian from: apt-get install gcc");
        string source = Path.Combine(AppContext.BaseDirectory, "Timing", "slowdev.c");
        string library = Path.Combine(folder, "slowdev.so");
        using Process build = Process.Start(compiler, ["-O2", "-shared", "-fPIC", "-o", library, source]);
        build.WaitForExit();
        return build.ExitCode == 0
            ? library
            : throw new MissingProgramException($"{compiler} could not build {source}. It needs Linux and glibc 2.34.");
    }
}

/// <summary>Tells the command line to start again inside the <see cref="Rig"/>.</summary>
internal sealed class RigNeededException : Exception;
