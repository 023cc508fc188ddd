using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Studies.Results;

/// <summary>
/// How far a fitted scenario's figures spread over all the shapes of skew that match what was observed.
/// </summary>
/// <param name="Shapes">Their names. The result itself is the first one's.</param>
/// <param name="Low">The least that each headline figure may be, by its name.</param>
/// <param name="High">The most.</param>
public sealed record ShapeRange(
    IReadOnlyList<string> Shapes,
    IReadOnlyDictionary<string, double> Low,
    IReadOnlyDictionary<string, double> High
)
{
    /// <summary>
    /// A shape need only come this near to an observed figure, so none of its figures is known any better.
    /// </summary>
    public const double Margin = 0.1;

    private static readonly Metric[] Spread =
    [
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.WriteAmp,
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.LifeYears,
    ];

    /// <summary>The shapes in which the case was overloaded or had to stop, or as a candidate did not pass.</summary>
    public IReadOnlyList<string> FailsIn { get; init; } = [];

    /// <summary>The shapes in which it is the candidate to recommend.</summary>
    public IReadOnlyList<string> RecommendedIn { get; init; } = [];

    /// <summary>Gives each of the first shape's results its range, and any doubts about the fit as warnings.</summary>
    internal static StudyResult AddTo(
        IReadOnlyList<StudyResult> shapes,
        IReadOnlyList<string> names,
        IReadOnlyList<string> doubts
    )
    {
        static (int, string, string, string) PlaceOf(CaseResult one) =>
            (one.Case.Point, one.Case.Engine, one.Case.Device, one.Phase.Phase);
        var alike = shapes
            .Zip(names)
            .SelectMany(shape => shape.First.Results.Select(result => (Shape: shape.Second, Result: result)))
            .ToLookup(one => PlaceOf(one.Result));
        CaseResult WithRange(CaseResult result) =>
            result with
            {
                Range = Of([.. alike[PlaceOf(result)]]),
                Forecast = result.Forecast?.Spanning([.. alike[PlaceOf(result)].Select(one => one.Result.Forecast!)]),
                Phase = result.Phase with { Warnings = [.. result.Phase.Warnings, .. doubts] },
            };
        return shapes[0] with { Results = [.. shapes[0].Results.Select(WithRange)] };
    }

    // The fit's margin and the run's own likely error are independent.
    private static double Doubt(CaseResult result, Metric metric) =>
        1 + double.Hypot(Margin, metric.In(result.Phase.LikelyErrors) ?? 0);

    private static ShapeRange Of((string Shape, CaseResult Result)[] all)
    {
        // An arrival rate that is met is the same in every shape.
        bool isClosedLoop = all[0].Result.Case.Spec.Phases[^1].Workload.Rate is null;
        Metric[] metrics =
        [
            .. Spread
                .Concat(isClosedLoop ? [Metric.Throughput] : [])
                .Where(metric => all[0].Result[metric] is not null),
        ];
        static bool Fails(CaseResult result) =>
            result.Sizing is { } sizing ? sizing.Verdict != Verdict.Pass : result.Phase.Status != Status.Ok;
        return new ShapeRange(
            [.. all.Select(one => one.Shape)],
            metrics.ToDictionary(
                metric => metric.Name,
                metric => all.Min(one => one.Result[metric] / Doubt(one.Result, metric))!.Value
            ),
            metrics.ToDictionary(
                metric => metric.Name,
                metric => all.Max(one => one.Result[metric] * Doubt(one.Result, metric))!.Value
            )
        )
        {
            FailsIn = [.. all.Where(one => Fails(one.Result)).Select(one => one.Shape)],
            RecommendedIn = [.. all.Where(one => one.Result.Sizing?.Recommended == true).Select(one => one.Shape)],
        };
    }
}
