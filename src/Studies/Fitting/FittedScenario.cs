using System.Collections.Concurrent;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Fitting;

/// <summary>One shape of skew that was tried.</summary>
/// <param name="Name">What results call it.</param>
/// <param name="IsKept">Whether it matches, and so counts towards the range.</param>
/// <param name="Checks">Every expected figure beside the one that it gives, clues too.</param>
/// <param name="Inferred">The values that were chosen for it, by their paths.</param>
public sealed record FittedShape(
    string Name,
    bool IsKept,
    IReadOnlyList<Check> Checks,
    IReadOnlyList<(string Path, string Value)> Inferred
);

/// <summary>A scenario whose unknowns have been set so that its expectations hold.</summary>
/// <param name="Study">The scenario as it was before.</param>
/// <param name="Json">The fitted scenario, or null if no values fit.</param>
/// <param name="Shapes">The best first.</param>
/// <param name="Notes">Choices that the fit made and, if no values fit, the likely causes.</param>
public sealed record FittedScenario(
    Study Study,
    string? Json,
    IReadOnlyList<FittedShape> Shapes,
    IReadOnlyList<string> Notes
)
{
    /// <summary>About how many simulations a fit takes, for showing its progress.</summary>
    public const int UsualRuns = 28;

    // Assumed: the clues speak against a shape if their squared deviations exceed those of the best by this much.
    private const double WorseByClues = 4;

    // The commonest shape leads unless the clues favour another by more than this.
    private const double BenefitOfDoubt = 1;

    /// <summary>Fits a scenario file, or a bundled scenario. What an earlier fit inferred is inferred again.</summary>
    /// <param name="pathOrName">The file or the name.</param>
    /// <param name="overrides">Facts to set first, each written <c>path=value</c>.</param>
    /// <param name="registry">The types that the scenario may use; by default the built-in ones.</param>
    /// <param name="options">How many shapes are fitted at once, and how to stop.</param>
    /// <exception cref="InputException">The scenario cannot be used, or expects nothing.</exception>
    public static FittedScenario From(
        string pathOrName,
        IEnumerable<string>? overrides = null,
        Registry? registry = null,
        RunOptions? options = null
    )
    {
        using var culture = new InvariantCulture();
        registry ??= new Registry();
        options ??= new RunOptions();
        string text = ScenarioFile.ReadOrBundled(pathOrName);
        Node written = FittedShapes.Without(ScenarioFile.Parse(text, pathOrName, overrides ?? [], registry));

        // A sweep asks what would happen to an observed server, and says nothing of what did.
        bool isObserved = new Study(written, registry).Scenario.Expect.Any(one => one.Role == ExpectationRole.Observed);
        var runner = new TrialRunner(isObserved ? written.Without("sweep") : written, registry, options);
        if (runner.Study.Points.All(point => point.Expect.All(one => one.Role == ExpectationRole.Earlier)))
        {
            throw new InputException(
                (written["expect"] ?? written).Origin,
                "There is nothing to fit. Add what was measured, as in "
                    + "\"expect\": [{ \"metric\": \"readsPerOp\", \"value\": 0.4, \"within\": \"10%\" }]."
            );
        }

        Trial start = runner.Run(values: null, isDraft: true);
        double? expectedMisses = start.Checks.Select(check => check.Expectation).FirstOrDefault(IsOfMisses)?.Value;
        double misses = expectedMisses ?? start.Result[Metric.ReadsPerOp] ?? 0;
        var open = new OpenValues(runner.Study, written, start.Result[Metric.MissSize], misses);
        List<ShapeFit> fits = Ranked(FitShapes(runner, open, start, options));
        ShapeFit[] kept =
        [
            .. fits.Where(fit => fit.Trial.Holds && fit.Trial.ClueMisfit <= fits[0].Trial.ClueMisfit + WorseByClues),
        ];
        FittedShape[] shapes =
        [
            .. fits.Select(fit => new FittedShape(
                fit.Name,
                kept.Contains(fit),
                fit.Trial.Checks,
                [.. FittedShapes.Values(fit.Values)]
            )),
        ];
        if (kept.Length == 0)
        {
            return new FittedScenario(runner.Study, null, shapes, [.. FailureCauses.Of(fits[0].Trial, start, open)]);
        }

        Node fitted = FittedShapes.Write(
            WithFigures(runner.Root.Merge(written), runner.Study, kept[0].Trial),
            [.. kept.Select(fit => fit.Values)]
        );
        return new FittedScenario(
            runner.Study,
            JsonLayout.Of(fitted),
            shapes,
            [.. FittedShapes.Doubts(fitted), .. ScaleNotes(runner)]
        );
    }

    // A memo can then say how well the twin matched, whatever has been changed in it since.
    private static Node WithFigures(Node root, Study study, Trial best)
    {
        Node expect = root["expect"]!;
        Node WithFigure(Node entry, Expectation expected) =>
            expected.Role == ExpectationRole.Observed
            && best.Checks.FirstOrDefault(check => check.Expectation == expected)?.Simulated is { } figure
                ? entry.With("simulated", Node.From(Figures.Round(figure), entry.Origin))
                : entry;
        return root.With("expect", Node.List(expect.AsList().Zip(study.Scenario.Expect, WithFigure), expect.Origin));
    }

    private static bool IsOfMisses(Expectation expected) =>
        expected is { Over: null, OverPhase: null, Cache: null } && expected.Metric == Metric.ReadsPerOp.Name;

    private static ShapeFit[] FitShapes(TrialRunner runner, OpenValues open, Trial start, RunOptions options)
    {
        bool hasChoice = open.Tables.Any(table => table.Stated.Distribution is null);
        IReadOnlyList<Shape> shapes = hasChoice ? Shape.All : [new Shape("as stated", Tail: 0.5)];

        // Shapes often pass through the same values, as they do if the keys are uniform.
        var trials = new ConcurrentDictionary<(string, bool), Lazy<Trial>>();
        Trial Simulate(Node values, bool isDraft) =>
            trials
                .GetOrAdd((JsonLayout.Of(values.Without("shape")), isDraft && runner.HasDrafts), _ =>
                    new(() => runner.Run(values, isDraft))
                )
                .Value;

        var fits = new ShapeFit[shapes.Count];
        CaseRunner.ForEach(shapes.Index(), options, shape =>
            fits[shape.Index] = ShapeFit.Find(
                new ShapeUnknowns(shape.Item, open, start),
                start,
                Simulate,
                runner.HasDrafts
            )
        );
        return fits;
    }

    private static List<ShapeFit> Ranked(ShapeFit[] fits) =>
        [
            .. fits.Index()
                .OrderBy(one => !one.Item.Trial.Holds)
                .ThenBy(one =>
                    one.Item.Trial.Holds
                        ? one.Item.Trial.ClueMisfit + (one.Index > 0 ? BenefitOfDoubt : 0)
                        : one.Item.Trial.Rank.Misfit
                )
                .Select(one => one.Item)
                .DistinctBy(fit => JsonLayout.Of(fit.Values.Without("shape"))),
        ];

    private static IEnumerable<string> ScaleNotes(TrialRunner runner)
    {
        if (runner.ChosenScale is { } scale)
        {
            yield return $"run.scale is set to {scale:N0}, and the inferred values belong to that scale. "
                + "For a finer and slower twin, set a smaller one before you fit.";
        }
    }
}
