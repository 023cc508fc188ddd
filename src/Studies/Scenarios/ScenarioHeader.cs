using IndexSim.Core;

namespace IndexSim.Studies;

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
