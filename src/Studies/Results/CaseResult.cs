using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Results;
using IndexSim.Studies.Tuning;

namespace IndexSim.Studies;

/// <summary>One phase of one case.</summary>
public sealed record CaseResult(Case Case, PhaseResult Phase)
{
    /// <summary>How the case fares against the requirements, if it was sized.</summary>
    public Assessment? Sizing { get; init; }

    /// <summary>How far its figures spread over the shapes of skew, if the scenario was fitted.</summary>
    public ShapeRange? Range { get; init; }

    /// <summary>The case month by month, if it was forecast. The phase is then today's.</summary>
    public Forecast? Forecast { get; init; }

    /// <summary>The options to change, if it was tuned. The phase is then the one with today's options.</summary>
    public Tuned? Tuned { get; init; }

    public IReadOnlyList<string> Warnings => [.. Case.Warnings, .. Phase.Warnings];

    /// <summary>Whether the phase ran to its end, which an overloaded one does.</summary>
    public bool IsFinished => Phase.Status is Status.Ok or Status.Overloaded;

    /// <summary>For a finalist that was sized again at a finer scale, its first result.</summary>
    internal CaseResult? Screening { get; init; }

    /// <summary>A metric by its dotted name, or null if it does not apply.</summary>
    public double? this[string metric] => Phase.Metrics.TryGetValue(metric, out double value) ? value : null;

    /// <summary>A metric's figure, or null if it does not apply.</summary>
    public double? this[Metric metric] => Phase[metric];
}
