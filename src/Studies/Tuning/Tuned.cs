using System.Text.Json.Nodes;

namespace IndexSim.Studies.Tuning;

/// <summary>A figure before and after a change. Its name is a metric's, or <see cref="Memory"/>.</summary>
public sealed record Effect(string Metric, double Before, double After)
{
    /// <summary>The bytes of the cache, full memtables, indexes and filters.</summary>
    public const string Memory = "engineMemory";
}

/// <summary>
/// One option that is to change. Its figures compare the tuned engine with the same but for this change.
/// </summary>
/// <param name="Option">Its name in the engine's vocabulary.</param>
/// <param name="Family">The column family, or null for the whole engine.</param>
/// <param name="From">Its value today.</param>
/// <param name="To">Its new value.</param>
/// <param name="Gain">The share by which it improves the goal's figure.</param>
/// <param name="Worse">The other figures that it makes worse.</param>
public sealed record Change(
    string Option,
    string? Family,
    string From,
    string To,
    double? Gain,
    IReadOnlyList<Effect> Worse
)
{
    /// <summary>The requirement that is missed without it.</summary>
    public string? NeededFor { get; init; }

    /// <summary>What it may cost that no figure shows.</summary>
    public string? Caution { get; init; }

    /// <summary>What a crash may do once it is made.</summary>
    public string? Risk { get; init; }
}

/// <summary>The options that serve a <see cref="Goal"/> best in one case.</summary>
/// <param name="Options">Those to change, each with its whole new value, as a scenario's engine takes them.</param>
/// <param name="Before">The goal's figure today, or null if it has none.</param>
/// <param name="After">Its figure with those options.</param>
/// <param name="Findings">The tuned engine's figures beside the requirements.</param>
/// <param name="Diagnosis">What limits the engine today.</param>
public sealed record Tuned(
    JsonObject Options,
    double? Before,
    double? After,
    IReadOnlyList<Finding> Findings,
    Diagnosis Diagnosis
)
{
    /// <summary>Whether no figure is on the wrong side of its limit, and the goal has a figure.</summary>
    public bool Meets { get; init; }

    /// <summary>The requirements that are missed today.</summary>
    public IReadOnlyList<Finding> MissedToday { get; init; } = [];

    /// <summary>From the greatest gain to the least.</summary>
    public IReadOnlyList<Change> Changes { get; init; } = [];

    /// <summary>The headline figures, today and with all the changes.</summary>
    public IReadOnlyList<Effect> Effects { get; init; } = [];

    /// <summary>The name of the engine's file of options.</summary>
    public string? File { get; init; }

    /// <summary>What to write in that file.</summary>
    public IReadOnlyList<string> Lines { get; init; } = [];

    /// <summary>The quick simulations that the search took.</summary>
    public int Drafts { get; init; }

    /// <summary>Whether each change's own figures come from drafts, since runs in full would take too long.</summary>
    public bool ChangesAreRough { get; init; }

    /// <summary>Whether the runs in full were of a miniature so coarse that a run would warn of its scale.</summary>
    public bool Coarse { get; init; }

    /// <summary>For a fitted scenario, the goal's figures in each of its other shapes of skew.</summary>
    public IReadOnlyList<Effect> InOtherShapes { get; init; } = [];

    /// <summary>What was left alone, and why.</summary>
    public IReadOnlyList<string> Notes { get; init; } = [];
}
