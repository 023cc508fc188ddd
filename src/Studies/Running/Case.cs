using System.Text.Json.Nodes;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>One engine on one device at one point of the sweep.</summary>
public sealed record Case(
    string Engine,
    string Device,
    int Point,
    JsonObject Sweep,
    CaseSpec Spec,
    IReadOnlyList<string> Warnings
)
{
    /// <summary>The model or preset that the scenario names.</summary>
    internal Component? EngineType { get; init; }

    /// <summary>Whether another case is of the same engine and device at the same point of the sweep.</summary>
    internal bool IsAt(Case other) => (Point, Engine, Device) == (other.Point, other.Engine, other.Device);
}
