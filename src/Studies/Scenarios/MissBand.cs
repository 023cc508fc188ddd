using IndexSim.Core;

namespace IndexSim.Studies.Scenarios;

/// <summary>A known miss that records where its figure now lies, so that a change in the figure is noticed.</summary>
public sealed record MissBand : ICheckedSettings
{
    [Setting("Why the figure is known not to hold.")]
    public string? Cause { get; init; }

    [Setting("The least that the figure is known to be.", Unit.Any)]
    public double? Min { get; init; }

    [Setting("The greatest that the figure is known to be.", Unit.Any)]
    public double? Max { get; init; }

    public bool Contains(double figure) => figure >= Min && figure <= Max;

    public IEnumerable<SettingProblem> Check()
    {
        if (Cause is null || Min is null || Max is null)
        {
            yield return new(
                nameof(Cause),
                "Give the cause and both ends of the band, as in { \"cause\": \"...\", \"min\": 1.8, \"max\": 2.2 }."
            );
        }

        if (Min > Max)
        {
            yield return new(nameof(Min), "The min is above the max.");
        }
    }
}
