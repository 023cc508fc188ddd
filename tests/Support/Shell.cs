using IndexSim.Cli;
using IndexSim.Cli.Output;

namespace IndexSim.Tests;

/// <summary>Runs the command line in this process, with a scratch folder for its files.</summary>
internal sealed class Shell : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("indexsim");

    /// <summary>The checkout that the tests were built from.</summary>
    public static string Repository { get; } = Path.GetFullPath(Path.Combine(AppContext.BaseDirectory, "../../../.."));

    public static string Journal { get; } = Path.Combine(AppContext.BaseDirectory, "unfinished");

    /// <summary>The assembly of a project in samples, as it was built with the tests.</summary>
    public static string SamplePlugin(string project)
    {
        string output = Path.GetRelativePath(Path.Combine(Repository, "tests"), AppContext.BaseDirectory);
        return Path.Combine(Repository, "samples", project, output, $"{project}.dll");
    }

    public static (int Exit, string Out, string Error) Run(params string[] args) => Run(CancellationToken.None, args);

    public static (int Exit, string Out, string Error) Run(CancellationToken cancellation, params string[] args)
    {
        using StringWriter output = new();
        using StringWriter error = new();
        int exit = App.Run(
            args,
            new Terminal(Terminal.Plain(output), Terminal.Plain(error)) { JournalFolder = Journal },
            cancellation
        );
        return (exit, output.ToString().ReplaceLineEndings("\n"), error.ToString().ReplaceLineEndings("\n"));
    }

    public string PathOf(string name) => Path.Combine(_folder.FullName, name);

    public string Write(string name, string text)
    {
        File.WriteAllText(PathOf(name), text);
        return PathOf(name);
    }

    public string Scenario(string body) => Write("scenario.json", Sim.Json(body));

    public void Dispose() => _folder.Delete(recursive: true);
}
