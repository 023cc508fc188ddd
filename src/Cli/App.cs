using System.Reflection;
using IndexSim.Cli.Output;
using IndexSim.Core;
using IndexSim.Core.Workloads;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

/// <summary>The command line: its commands, and how their failures become messages and exit codes.</summary>
internal static class App
{
    // About a screen of them.
    private const int MostProblemsShown = 25;

    public static int Run(string[] args, Terminal terminal, CancellationToken cancellation) =>
        Run("indexsim", config => CommandTable.AddTo(config, args.FirstOrDefault()), args, terminal, cancellation);

    /// <summary>Runs a program of this name that has these commands.</summary>
    public static int Run(
        string name,
        Action<IConfigurator> addCommands,
        string[] args,
        Terminal terminal,
        CancellationToken cancellation
    )
    {
        var app = new CommandApp();
        app.Configure(config =>
        {
            config.SetApplicationName(name).ConfigureConsole(terminal.Out).UseStrictParsing().PropagateExceptions();
            config.SetApplicationVersion(Version());
            config.Settings.Registrar.RegisterInstance(terminal);
            addCommands(config);
        });

        using var inputs = new FilesRead();
        try
        {
            return app.Run(args, cancellation);
        }
        catch (InputException bad)
        {
            Report(bad.Problems, terminal);

            return ExitCode.BadInput;
        }
        catch (BadFileException bad)
        {
            terminal.Note($"{new Origin(bad.Path, bad.Line)}: {bad.Message}");
            return ExitCode.BadInput;
        }
        catch (CommandAppException bad)
        {
            terminal.Note($"{bad.Message} \"{name} --help\" shows the commands and their options.");
            return ExitCode.BadInput;
        }
        catch (OutOfMemoryException)
        {
            terminal.Note(
                "The simulator ran out of memory. "
                    + "Set a larger run.scale or fewer clients, or run fewer cases at once with --jobs."
            );
            return ExitCode.Failed;
        }
        catch (OperationCanceledException)
        {
            terminal.Note("Interrupted.");
            return ExitCode.Interrupted;
        }
    }

    private static string Version()
    {
        var version = typeof(App).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()!;
        return version.InformationalVersion.Split('+')[0];
    }

    private static void Report(IReadOnlyList<InputProblem> problems, Terminal terminal)
    {
        foreach (InputProblem problem in problems.Take(MostProblemsShown))
        {
            terminal.Note(problem.ToString());
        }

        if (problems.Count > MostProblemsShown)
        {
            terminal.Note($"... and {problems.Count - MostProblemsShown} more.");
        }
    }
}
