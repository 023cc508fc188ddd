using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies;

/// <summary>A figure that a scenario's results should show.</summary>
public sealed record Expectation : ICheckedSettings
{
    [Setting("The metric's dotted name, such as operations.get.readsPerOp.")]
    public string? Metric { get; init; }

    [Setting("The expected value.", Unit.Any)]
    public double? Value { get; init; }

    [Setting("How far from that value the result may be, as a share of it.", Unit.Any, Max = 10)]
    public double? Within { get; init; }

    [Setting("The least value that holds.", Unit.Any)]
    public double? Min { get; init; }

    [Setting("The greatest value that holds.", Unit.Any)]
    public double? Max { get; init; }

    [Setting("The engine's name. By default, every engine.")]
    public string? Engine { get; init; }

    [Setting("The device's name. By default, every device.")]
    public string? Device { get; init; }

    [Setting("The phase's name. By default, the last.")]
    public string? Phase { get; init; }

    [Setting(
        "Another engine. The figure is then a ratio to that engine's, "
            + "on the same device at the same point of the sweep."
    )]
    public string? Over { get; init; }

    [Setting("Another phase. The figure is then a ratio to that phase's.")]
    public string? OverPhase { get; init; }

    [Setting(
        "Why the figure is known not to hold. A known miss is shown and counted apart, and does not fail the run. "
            + "An object with a cause, a min and a max excuses only a figure in that band."
    )]
    public string? KnownMiss { get; init; }

    [Setting(
        "A check always has to hold. An observed figure is a real server's, "
            + "so --set or a sweep that changes the system "
            + "makes it an earlier one, which is only shown. A clue guides fit, and does not have to hold."
    )]
    public ExpectationRole Role { get; init; }

    [Setting(
        "The size of cache that it is about, if that is not the scenario's.",
        Unit.Bytes,
        Min = 1,
        Kind = FigureKind.Cache
    )]
    public long? Cache { get; init; }

    [Setting("What the fitted scenario gave for an observed figure. It is written by fit, and only shown.", Unit.Any)]
    public double? Simulated { get; init; }

    /// <summary>Where the figure lies, if the known miss was written as an object.</summary>
    public MissBand? Band { get; init; }

    public bool HoldsFor(double figure) =>
        Value is { } value
            ? Math.Abs(figure - value) <= Within * value
            : figure >= (Min ?? figure) && figure <= (Max ?? figure);

    public IEnumerable<SettingProblem> Check()
    {
        if (Metric is null)
        {
            yield return new(nameof(Metric), "Name the metric to check, as in \"metric\": \"writeAmp\".");
        }

        if (Value.HasValue != Within.HasValue || Value.HasValue == (Min ?? Max).HasValue)
        {
            yield return new(
                nameof(Value),
                "Give either a value and a tolerance, as in \"value\": 5, \"within\": \"10%\", or a min, a max or both."
            );
        }

        if (Min > Max)
        {
            yield return new(nameof(Min), "The min is above the max.");
        }
    }
}
