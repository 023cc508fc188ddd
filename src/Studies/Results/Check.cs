namespace IndexSim.Studies;

public enum Outcome
{
    Held,
    Failed,
    KnownMiss,
}

/// <summary>
/// One expectation, set beside one result. <paramref name="Simulated"/> is null if the result lacks the metric.
/// </summary>
public sealed record Check(Expectation Expectation, CaseResult Result, double? Simulated)
{
    public Outcome Outcome =>
        Simulated is { } figure && Expectation.HoldsFor(figure) ? Outcome.Held
        : Expectation.KnownMiss is null ? Outcome.Failed
        : Outcome.KnownMiss;

    /// <summary>The signed error as a share of the expected value; null for a range.</summary>
    public double? Error => Expectation.Value > 0 ? (Simulated / Expectation.Value) - 1 : null;

    /// <summary>Why there is no figure, if there is none.</summary>
    public string? Absence =>
        Simulated is not null ? null
        : !Result.IsFinished ? Result.Warnings[^1]
        : Result[Expectation.Metric!] is not null
            ? $"{Expectation.Over ?? Expectation.OverPhase} has no figure to divide by."
        : (
            "The result has no such metric. "
            + $"{(Spelling.Nearest(Expectation.Metric!, Result.Phase.Metrics.Keys) is { } nearest ? $"Did you mean \"{nearest}\"?" : "")}"
        ).TrimEnd();

    internal static List<Check> All(StudyResult study) =>
        [
            .. from point in study.Results.GroupBy(result => result.Case.Point)
            let scenario = study.Study.Points[point.Key]
            from expected in scenario.Expect
            from result in point
            where
                result.Phase.Phase == (expected.Phase ?? scenario.Phases[^1].Name)
                && result.Case.Device == (expected.Device ?? result.Case.Device)
                && (
                    expected.Engine is null
                        ? result.Case.Engine != expected.Over
                        : result.Case.Engine == expected.Engine
                )
            let figure = result[expected.Metric!] / Divisor(expected, result, point)
            select new Check(expected, result, figure is { } number && double.IsFinite(number) ? number : null),
        ];

    private static double? Divisor(Expectation expected, CaseResult result, IEnumerable<CaseResult> point) =>
        (expected.Over ?? expected.OverPhase) is null
            ? 1
            : point
                .FirstOrDefault(other =>
                    other.Case.Engine == (expected.Over ?? result.Case.Engine)
                    && other.Case.Device == result.Case.Device
                    && other.Phase.Phase == (expected.OverPhase ?? result.Phase.Phase)
                )
                ?[expected.Metric!];
}
