using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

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
