using IndexSim.Cli.Commands;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

/// <summary>The commands, in the order in which the help lists them.</summary>
internal static class CommandTable
{
    private static readonly Row[] Rows =
    [
        Of<RunCommand>("run", "Simulate every case of a scenario.", "quick-start"),
        Of<SizeCommand>("size", "Find the cheapest candidate that meets a scenario's requirements.", "two-terabytes"),
        Of<ForecastCommand>(
            "forecast",
            "Follow a system as it grows, and say when and why it first fails its requirements.",
            "growing-shop"
        ),
        Of<TuneCommand>(
            "tune",
            "Search an engine's own options for the best value of a metric that meets the requirements.",
            "untuned-rocksdb",
            "--minimise",
            "writeAmp"
        ),
        Of<MergeCommand>("merge", "Join the JSON results of shards."),
        Of<ServeCommand>("serve", "Open the lessons and experiments in your browser."),
        Of<StructuresCommand>(
            "structures",
            "Draw a tiny B-tree, LSM tree and index+log store after some calls.",
            "put 7, put 12, get 7"
        ),
        Of<ExplainCommand>(
            "explain",
            "Show the cost formulas with a scenario's numbers, beside the simulation.",
            "comparisons"
        ),
        Of<FiveMinuteCommand>("five-minute", "Work out when a page is cheaper in RAM than on a device.", "--eras"),
        Of<LessonCommand>("lesson", "List the lessons, or print one.", "1"),
        Of<ReportCommand>("report", "Turn a JSON result into one HTML page.", "result.json", "--output", "report.html"),
        Of<CheckCommand>("check", "Show a scenario's values, and where each came from, without running it."),
        Of<ListCommand>(
            "list",
            "List engines, devices, workloads and scenarios, or one entry's settings.",
            "lsm-leveled"
        ),
        Of<NewCommand>("new", "Print a commented scenario to start from.", "--output", "mine.json"),
        Of<SchemaCommand>("schema", "Print the JSON schema of scenarios, or with --format table, every key."),
        Of<DeviceCommand>("device", "Run a datasheet's tests on a device model.", "samsung-pm9a3"),
        Of<ValidateCommand>("validate", "Run scenarios that have expectations, and show the errors."),
        Of<ImportCommand>(
            "import",
            "Print a scenario built from a server's configuration or counters, or YCSB or fio files.",
            "captures",
            "--output",
            "db.json"
        ),
        Of<FitCommand>(
            "fit",
            "Infer a scenario's skew and other unknowns from the figures that it expects.",
            "db.json",
            "--output",
            "twin.json"
        ),
    ];

    /// <summary>Adding a command takes a look through all its options, so one that is named is added alone.</summary>
    public static void AddTo(IConfigurator config, string? named)
    {
        Row[] chosen = Array.Find(Rows, row => row.Name == named) is { } one ? [one] : Rows;
        foreach (Row row in chosen)
        {
            row.AddTo(config);
        }
    }

    private static Row Of<TCommand>(string name, string description, params string[] example)
        where TCommand : class, ICommand => new(name, config =>
        {
            ICommandConfigurator command = config.AddCommand<TCommand>(name).WithDescription(description);
            if (example.Length > 0)
            {
                command.WithExample([name, .. example]);
            }
        });

    private sealed record Row(string Name, Action<IConfigurator> AddTo);
}
