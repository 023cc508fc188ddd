using System.Reflection;
using IndexSim.Cli.Commands;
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
        Run("indexsim", AddCommands, args, terminal, cancellation);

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

    // The help lists the commands in this order.
    private static void AddCommands(IConfigurator config)
    {
        config
            .AddCommand<RunCommand>("run")
            .WithDescription("Simulate every case of a scenario.")
            .WithExample("run", "quick-start");
        config
            .AddCommand<SizeCommand>("size")
            .WithDescription("Find the cheapest candidate that meets a scenario's requirements.")
            .WithExample("size", "two-terabytes");
        config
            .AddCommand<ForecastCommand>("forecast")
            .WithDescription("Follow a system as it grows, and say when and why it first fails its requirements.")
            .WithExample("forecast", "growing-shop");
        config
            .AddCommand<TuneCommand>("tune")
            .WithDescription(
                "Search an engine's own options for the best value of a metric that meets the requirements."
            )
            .WithExample("tune", "untuned-rocksdb", "--minimise", "writeAmp");
        config.AddCommand<MergeCommand>("merge").WithDescription("Join the JSON results of shards.");
        config.AddCommand<ServeCommand>("serve").WithDescription("Open the lessons and experiments in your browser.");
        config
            .AddCommand<StructuresCommand>("structures")
            .WithDescription("Draw a tiny B-tree, LSM tree and index+log store after some calls.")
            .WithExample("structures", "put 7, put 12, get 7");
        config
            .AddCommand<ExplainCommand>("explain")
            .WithDescription("Show the cost formulas with a scenario's numbers, beside the simulation.")
            .WithExample("explain", "comparisons");
        config
            .AddCommand<FiveMinuteCommand>("five-minute")
            .WithDescription("Work out when a page is cheaper in RAM than on a device.")
            .WithExample("five-minute", "--eras");
        config
            .AddCommand<LessonCommand>("lesson")
            .WithDescription("List the lessons, or print one.")
            .WithExample("lesson", "1");
        config
            .AddCommand<ReportCommand>("report")
            .WithDescription("Turn a JSON result into one HTML page.")
            .WithExample("report", "result.json", "--output", "report.html");
        config
            .AddCommand<CheckCommand>("check")
            .WithDescription("Show a scenario's values, and where each came from, without running it.");
        config
            .AddCommand<ListCommand>("list")
            .WithDescription("List engines, devices, workloads and scenarios, or one entry's settings.")
            .WithExample("list", "lsm-leveled");
        config
            .AddCommand<NewCommand>("new")
            .WithDescription("Print a commented scenario to start from.")
            .WithExample("new", "--output", "mine.json");
        config
            .AddCommand<SchemaCommand>("schema")
            .WithDescription("Print the JSON schema of scenarios, or with --format table, every key.");
        config
            .AddCommand<DeviceCommand>("device")
            .WithDescription("Run a datasheet's tests on a device model.")
            .WithExample("device", "samsung-pm9a3");
        config
            .AddCommand<ValidateCommand>("validate")
            .WithDescription("Run scenarios that have expectations, and show the errors.");
        config
            .AddCommand<ImportCommand>("import")
            .WithDescription("Print a scenario built from a server's configuration or counters, or YCSB or fio files.")
            .WithExample("import", "captures", "--output", "db.json");
        config
            .AddCommand<FitCommand>("fit")
            .WithDescription("Infer a scenario's skew and other unknowns from the figures that it expects.")
            .WithExample("fit", "db.json", "--output", "twin.json");
    }
}
