using System.Collections.Concurrent;
using IndexSim.Studies;

namespace IndexSim.Reports.Experiments;

/// <summary>
/// A bundled scenario with some values set. Its results are kept, since a slider has only a few stops.
/// </summary>
internal sealed class Trial(string scenario, params IReadOnlyList<string> overrides)
{
    private static readonly Lazy<Registry> BuiltIn = new(() => new Registry());
    private static readonly ConcurrentDictionary<string, StudyResult> Results = [];

    /// <summary>A file of the same name in the working folder must not take the scenario's place.</summary>
    public Study Study =>
        field ??= Study.Parse(Bundle.FindScenario(scenario)!.Text, scenario, overrides, BuiltIn.Value);

    /// <summary>Its results if it has been run, or else null.</summary>
    public StudyResult? Known => Results.GetValueOrDefault(Command("run"));

    public string Command(string verb) =>
        $"indexsim {verb} {scenario}{string.Concat(overrides.Select(one => $" --set {one}"))}";

    public StudyResult Run(CancellationToken cancellation) =>
        Results.GetOrAdd(Command("run"), _ => Study.Run(cancellation: cancellation));
}
