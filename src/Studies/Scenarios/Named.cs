using IndexSim.Studies.Reading;

namespace IndexSim.Studies;

/// <summary>An engine, device or workload as a scenario uses it.</summary>
public sealed record Named<TSettings>(string Name, Component Type, TSettings Settings)
{
    /// <summary>What the user should know about how its options were read.</summary>
    public IReadOnlyList<string> Notes { get; init; } = [];

    /// <summary>For a device, the one that takes its log.</summary>
    public Named<TSettings>? Log { get; init; }

    /// <summary>For a device, the one that takes an LSM tree's deepest levels.</summary>
    public Named<TSettings>? Cold { get; init; }

    /// <summary>The object that the scenario has for it.</summary>
    internal Node? Given { get; init; }

    internal Node? Options { get; init; }

    /// <summary>The keys whose values came from <see cref="Options"/>.</summary>
    internal IReadOnlyList<string> KeysFromOptions { get; init; } = [];

    /// <summary>The axes of the sweep of which a note already says that they have no effect.</summary>
    internal IReadOnlyList<string> IdleAxes { get; init; } = [];

    /// <summary>Whether a setting differs from that of the type alone.</summary>
    internal bool Changes(Setting setting) => setting.Differs(Settings!, Type.SharedDefaults);
}
