using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Scenarios;

/// <summary>A part of a scenario whose keys do not depend on a <c>type</c>.</summary>
internal sealed record ScenarioSection(string Name, string Description, Type Type, bool IsList = false)
{
    public static ScenarioSection Top { get; } =
        new("scenario", "The keys at the top of a scenario", typeof(ScenarioHeader));

    public static IReadOnlyList<ScenarioSection> All { get; } =
    [
        new("data", "The database before the workload starts", typeof(DataSettings)),
        new("host", "The server", typeof(HostSettings)),
        new("run", "How the cases are run", typeof(RunSettings)),
        new("phases", "A phase, which may also have a workload", typeof(PhaseSettings), IsList: true),
        new("expect", "A figure that the results should show", typeof(Expectation), IsList: true),
        new("requirements", "What the system has to do, for size, forecast and tune", typeof(Requirements)),
        new("prices", "What the server costs, for size and tune", typeof(Prices)),
        new("purchase", "What is owned already, and what size may choose", typeof(Purchase)),
    ];

    /// <summary>The key of every section, those with a type too.</summary>
    public static string[] Keys { get; } =
    [.. All.Select(section => section.Name), "workload", "engines", "devices", "sweep", FittedShapes.Key];

    public static ScenarioSection? Find(string key) => All.FirstOrDefault(section => Spelling.Same(section.Name, key));

    public object Defaults() => Activator.CreateInstance(Type)!;
}
