using System.Text.Json.Serialization;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies;

/// <summary>From best to worst.</summary>
public enum Verdict
{
    Pass,

    /// <summary>A figure is nearer to its limit, on either side, than its own uncertainty.</summary>
    Close,
    Fail,
}

/// <summary>One requirement beside what a candidate did.</summary>
/// <param name="Name">rate, latencyP99, life, maxFull, maxSpaceAmp or memory.</param>
/// <param name="Required">The limit, in operations a second, seconds, years, a share or bytes.</param>
/// <param name="Actual">The figure; null if the case stopped before it was known.</param>
/// <param name="Uncertainty">How far the figure may be off.</param>
/// <param name="Verdict">What follows from those.</param>
public sealed record Finding(string Name, double Required, double? Actual, double Uncertainty, Verdict Verdict)
{
    /// <summary>Whether the figure is on the wrong side of its limit, whatever its uncertainty.</summary>
    [JsonIgnore]
    public bool IsMiss => Verdict == Verdict.Fail || (IsLowerBound ? Actual < Required : Actual > Required);

    /// <summary>How many times better the figure has to be to pass, or null if there is none.</summary>
    internal double? FactorToPass =>
        IsLowerBound ? (Required + Uncertainty) / Actual : (Actual + Uncertainty) / Required;

    private bool IsLowerBound => Name is RequirementNames.Rate or RequirementNames.Life;
}

/// <summary>What a candidate costs over the period. <paramref name="Devices"/> is null if one has no price.</summary>
public sealed record Cost(double Server, double Cores, double Memory, double? Devices = null)
{
    public string Currency { get; init; } = Money.UsualCurrency;

    /// <summary>In an upgrade, the price of moving to another engine.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public double EngineChange { get; init; }

    /// <summary>What the devices cost each month, if they are rented. The other figures include it.</summary>
    public double? MonthlyRent { get; init; }

    public double Total => Server + Cores + Memory + EngineChange + (Devices ?? 0);
}

/// <summary>A breaking point: how far one thing can grow before a candidate stops meeting the requirements.</summary>
/// <param name="Of">rate (operations a second), writeShare, or data (key and value bytes).</param>
/// <param name="Now">Its value in the scenario.</param>
/// <param name="HoldsUpTo">The largest value at which the requirements were met.</param>
/// <param name="Fails">The requirement that fails past that; null if none did as far as the search went.</param>
public sealed record Flip(string Of, double Now, double HoldsUpTo, string? Fails = null);

/// <summary>How one candidate fares against the requirements.</summary>
public sealed record Assessment(IReadOnlyList<Finding> Findings, Cost Cost)
{
    [JsonIgnore]
    public Verdict Verdict => Findings.Max(finding => finding.Verdict);

    /// <summary>Whether it is the cheapest that passes.</summary>
    [JsonIgnore]
    public bool Recommended { get; init; }

    /// <summary>
    /// Whether a bound ruled it out, so that it was not simulated. Its findings are then the best that it could do.
    /// </summary>
    public bool RuledOut { get; init; }

    /// <summary>Whether it rests on a miniature so coarse that a run would warn of its scale.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool Coarse { get; init; }

    /// <summary>Whether it is the system that an upgrade starts from, with nothing changed.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool Kept { get; init; }

    /// <summary>What the sizing chose for it, in an upgrade or a search.</summary>
    public Hardware? Hardware { get; init; }

    /// <summary>If the data or the rate grows, the mean wear over the period as a share of that at the peak.</summary>
    public double? MeanWear { get; init; }

    /// <summary>The highest rate found that is sustained within the latency target.</summary>
    public double? MaxRate { get; init; }

    /// <summary>The resource that runs out first as the rate rises.</summary>
    public string? Limit { get; init; }

    /// <summary>The share by which the rate can rise before latency or endurance fails.</summary>
    public double? Headroom { get; init; }

    /// <summary>Whether it passes with clearly more headroom than all that pass and cost no more.</summary>
    public bool OnFrontier { get; init; }

    /// <summary>For the rate if it passes, and for the share of writes and the data too if it is recommended.</summary>
    public IReadOnlyList<Flip> Flips { get; init; } = [];
}
