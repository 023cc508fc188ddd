using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>A scenario with every value filled in, at one point of its sweep.</summary>
public sealed record Scenario(
    ScenarioHeader Header,
    DataSettings Data,
    Named<WorkloadSettings> Workload,
    HostSettings Host,
    IReadOnlyList<Named<EngineSettings>> Engines,
    IReadOnlyList<Named<DeviceSettings>> Devices,
    RunSettings Run,
    IReadOnlyList<PhaseSpec> Phases,
    IReadOnlyList<Expectation> Expect
)
{
    public Requirements Requirements { get; init; } = new();

    public Prices Prices { get; init; } = new();

    /// <summary>How doubtful values were read, and which shared keys have no effect.</summary>
    internal IReadOnlyList<string> Notes { get; init; } = [];
}
