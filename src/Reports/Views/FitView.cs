using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Fitting;
using IndexSim.Studies.Scenarios;
using IndexSim.Workloads;

namespace IndexSim.Reports.Views;

/// <summary>
/// The account of a fit: measured beside simulated, and which values were observed and which inferred.
/// </summary>
public static class FitView
{
    public static Document Of(FittedScenario fit)
    {
        FittedShape best = fit.Shapes[0];
        List<Block> blocks =
        [
            new Heading(fit.Study.Title),
            Columns.Table(
                best.Checks,
                new("metric", check => Subject(fit.Study, check)),
                new(">measured", check => Measured(check.Expectation)),
                new(">simulated", check => Text(check.Expectation, check.Simulated)),
                new(">error", check => Figure.Error(check.Error)),
                new("", Mark)
            ),
            Columns.Table<(string Path, string Value, string Source)>(
                [
                    .. Observed(fit.Study.Scenario).Select(one => (one.Path, one.Value, "observed")),
                    .. best.Inferred.Select(one => (one.Path, one.Value, "inferred")),
                ],
                new("key", row => row.Path),
                new(">value", row => row.Value),
                new("", row => row.Source)
            ),
            new Paragraph(Conclusion(fit)),
            .. fit.Notes.Select(note => new Paragraph(note)),
        ];
        return new Document(blocks, best.Checks.Select(check => Record(fit.Study, check)));
    }

    private static string Subject(Study study, Check check)
    {
        string?[] parts =
        [
            study.Cases.Count > 1 ? $"{check.Result.Case.Engine} on {check.Result.Case.Device}" : null,
            .. check.Result.Case.Sweep.Select(value => Document.Cell(value.Value)),
            check.Expectation.Phase,
            check.Expectation.Metric,
            check.Expectation.Cache is { } cache ? $"cache {Size.Text(cache)}" : null,
        ];
        return string.Join(", ", parts.OfType<string>());
    }

    private static string Text(Expectation expected, double? figure) =>
        (expected.Over ?? expected.OverPhase) is null
        && Metric.Find(expected.Metric!) is { Unit: MetricUnit.Bytes or MetricUnit.Seconds } metric
            ? Figure.Of(metric.Unit, figure)
            : Figure.Short(figure);

    private static string Measured(Expectation expected) =>
        expected switch
        {
            { Value: { } value } => Text(expected, value),
            { Min: null } => $"up to {Text(expected, expected.Max)}",
            { Max: null } => $"from {Text(expected, expected.Min)}",
            _ => $"{Text(expected, expected.Min)} to {Text(expected, expected.Max)}",
        };

    private static string Mark(Check check) =>
        (check.Expectation.Role, check.Outcome) switch
        {
            (ExpectationRole.Clue, Outcome.Held) => "clue",
            (ExpectationRole.Clue, _) => "clue, missed",
            (_, Outcome.Held) => "ok",
            (_, Outcome.Failed) => "FAIL",
            _ => "miss",
        };

    // The facts that weigh most on a fit. The scenario has all the others.
    private static IEnumerable<(string Path, string Value)> Observed(Scenario scenario)
    {
        yield return ("data.rows", Figure.Number(scenario.Data.Rows));
        if (scenario.Workload.Settings.Rate is { } rate)
        {
            yield return ("workload.rate", Figure.Number(rate));
        }

        if (scenario.Workload.Settings is TransactionsSettings { Tables.Count: var tables })
        {
            yield return ("workload.tables", $"{tables}");
        }

        if ((scenario.Host.Cache ?? scenario.Engines[0].Settings.ConfiguredCache()) is { } cache)
        {
            yield return ("host.cache", Size.Text(cache));
        }
    }

    private static string Conclusion(FittedScenario fit)
    {
        string[] kept = [.. fit.Shapes.Where(shape => shape.IsKept).Select(shape => shape.Name)];
        string[] dropped = [.. fit.Shapes.Where(shape => !shape.IsKept).Select(WithWorstMiss)];
        string clues = fit.Shapes[0].Checks.Any(check => check.Expectation.Role == ExpectationRole.Clue)
            ? "A clue guides the fit, and does not have to hold. "
            : "";
        string others =
            dropped.Length > 0 ? $" These did not match as well, and are dropped: {string.Join(", ", dropped)}." : "";
        return clues
            + kept switch
            {
                [] => "No values fit. The nearest are shown, and the likely cause follows.",
                _ when fit.Shapes[0].Inferred.Count == 0 =>
                    "The expectations hold as the scenario stands, and nothing was inferred.",
                [var only] => $"The values are those of the shape {only}.{others}",
                _ => $"These shapes of skew all match: {string.Join(", ", kept)}. The values are those of the first, "
                    + $"and run and size show the range that all of them span.{others}",
            };
    }

    private static string WithWorstMiss(FittedShape shape)
    {
        Check? worst = shape
            .Checks.Where(check => check.Outcome == Outcome.Failed)
            .MaxBy(check => (check.Expectation.Role != ExpectationRole.Clue, Math.Abs(check.Error ?? 0)));
        if (worst is null)
        {
            return shape.Name;
        }

        string error = worst.Error is null ? "missed" : Figure.Error(worst.Error);
        return $"{shape.Name} ({worst.Expectation.Metric} {error})";
    }

    private static JsonObject Record(Study study, Check check) =>
        new()
        {
            ["metric"] = Subject(study, check),
            ["measured"] = check.Expectation.Value,
            ["simulated"] = check.Simulated,
            ["error"] = check.Error,
        };
}
