using System.Diagnostics;
using System.Globalization;

namespace IndexSim.Commands;

/// <summary>What one command took: the CPU time of all its threads, and its peak memory.</summary>
internal readonly record struct Usage(double Seconds, double Mebibytes);

/// <summary>An installed indexsim. GNU time measures it, as .NET cannot ask about a process that is over.</summary>
internal sealed class Tool(string program)
{
    /// <summary>A command is stopped after this many seconds.</summary>
    public const int Patience = 240;

    /// <summary>Returns null if the command was refused, failed or was stopped.</summary>
    public async Task<Usage?> Run(params string[] arguments)
    {
        // A run that was stopped would otherwise resume from the cases that it had finished.
        DirectoryInfo scratch = Directory.CreateTempSubdirectory("indexsim-benchmark-");
        string report = Path.Combine(scratch.FullName, "usage");
        string[] measured = ["-f", "%U %S %M", "-o", report, "timeout", $"{Patience}", program, .. arguments];
        var start = new ProcessStartInfo("time", measured)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            Environment = { ["XDG_DATA_HOME"] = scratch.FullName },
        };
        using Process process = Process.Start(start)!;
        await Task.WhenAll(process.StandardOutput.ReadToEndAsync(), process.StandardError.ReadToEndAsync());
        await process.WaitForExitAsync();

        string[] figures = (await File.ReadAllLinesAsync(report))[^1].Split(' ');
        scratch.Delete(recursive: true);
        double Figure(int place) => double.Parse(figures[place], CultureInfo.InvariantCulture);
        return process.ExitCode == 0 ? new Usage(Figure(0) + Figure(1), Figure(2) / 1024) : null;
    }
}
