using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Sizing;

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

    public Purchase Purchase { get; init; } = new();

    /// <summary>What is there already, if the scenario is sized as an upgrade.</summary>
    internal Owned? Owned { get; init; }

    /// <summary>Whether this point of an upgrade keeps all of that as it is.</summary>
    internal bool IsKept { get; init; }

    /// <summary>The rows and the rate over the requirements' period, if the scenario is sized or forecast.</summary>
    internal Growth? Growth { get; init; }

    /// <summary>How doubtful values were read, and which shared keys have no effect.</summary>
    internal IReadOnlyList<string> Notes { get; init; } = [];
}
