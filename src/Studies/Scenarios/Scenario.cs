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

    /// <summary>How doubtful values were read.</summary>
    internal IReadOnlyList<string> Notes { get; init; } = [];
}

/// <summary>An engine, device or workload as a scenario uses it.</summary>
public sealed record Named<TSettings>(string Name, Component Type, TSettings Settings)
{
    /// <summary>What the user should know about how its options were read.</summary>
    public IReadOnlyList<string> Notes { get; init; } = [];

    /// <summary>For a device, the one that takes its log.</summary>
    public Named<TSettings>? Log { get; init; }

    internal Node? Options { get; init; }

    /// <summary>The keys whose values came from <see cref="Options"/>.</summary>
    internal IReadOnlyList<string> KeysFromOptions { get; init; } = [];
}

public sealed record ScenarioHeader
{
    public const int CurrentFormat = 1;

    [Setting("The version of the scenario format.", Min = 1, Max = CurrentFormat)]
    public int FormatVersion { get; init; } = CurrentFormat;

    [Setting("A title.")]
    public string? Name { get; init; }

    [Setting("What the scenario shows.")]
    public string? Description { get; init; }

    [Setting("Where its figures come from.")]
    public string? Source { get; init; }

    [Setting("The same seed gives the same results.")]
    public long Seed { get; init; } = 1;
}

/// <summary>How long a phase runs, at full size.</summary>
public record RunLength : ICheckedSettings
{
    [Setting("Unmeasured operations first. Automatic warm-up ages the database and the drive, and fills the cache.")]
    public long? Warmup { get; init; }

    [Setting("Operations to measure. By default one or two a row.", Min = 1)]
    public long? Operations { get; init; }

    [Setting("Simulated time to measure, in place of a count.", Min = 1e-6)]
    public Duration? Duration { get; init; }

    public IEnumerable<SettingProblem> Check()
    {
        if (Operations is not null && Duration is not null)
        {
            yield return new(nameof(Duration), "Give either operations or a duration, not both.");
        }
    }
}

public sealed record RunSettings : RunLength
{
    [Setting(
        "Timed is the discrete-event simulation. Count has no clock: "
            + "it is faster, and gives counts and amplification only."
    )]
    public RunMode Mode { get; init; } = RunMode.Timed;

    [Setting(
        "How many real keys one simulated key stands for. By default the least that keeps the run short.",
        Min = 1,
        Max = 1e9
    )]
    public long? Scale { get; init; }
}

public sealed record PhaseSettings : RunLength
{
    [Setting("The phase's name in results.")]
    public string? Name { get; init; }

    [Setting("First, files that never change are added until the device is this full.", Unit.Share)]
    public double FillTo { get; init; }
}
