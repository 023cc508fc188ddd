using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>Simulated figures beside the expected ones.</summary>
internal static class ChecksView
{
    public static Document Of(IReadOnlyList<StudyResult> studies)
    {
        (StudyResult Study, IReadOnlyList<Check> Checks)[] all = [.. studies.Select(study => (study, study.Checks()))];
        return new Document(
            [.. Blocks(all)],
            all.SelectMany(study => study.Checks.Select(check => Record(study.Study, check)))
        );
    }

    public static IEnumerable<Block> Blocks(IReadOnlyList<(StudyResult Study, IReadOnlyList<Check> Checks)> studies)
    {
        yield return new Sheet(
            [studies.Count > 1 ? "scenario and metric" : "metric", ">simulated", ">expected", ">error", ""],
            [
                .. studies.SelectMany(study =>
                    study
                        .Checks.Select(check => Row(study.Study, check, indent: studies.Count > 1))
                        .Prepend([study.Study.Study.Title, "", "", "", ""])
                        .Skip(studies.Count > 1 ? 0 : 1)
                ),
            ]
        );

        Check[] checks = [.. studies.SelectMany(study => study.Checks)];
        double[] errors = [.. checks.Select(check => check.Error).OfType<double>().Select(Math.Abs).Order()];
        int Count(Outcome outcome) => checks.Count(check => check.Outcome == outcome);
        string median =
            errors.Length < 2
                ? ""
                : string.Create(
                    CultureInfo.InvariantCulture,
                    $" Median error {(errors[errors.Length / 2] + errors[(errors.Length - 1) / 2]) / 2:0.0%} "
                        + $"over {errors.Length} values."
                );
        yield return new Paragraph(
            $"{Count(Outcome.Held)} held, {Count(Outcome.Failed)} failed, "
                + $"{Count(Outcome.KnownMiss)} known to miss.{median}"
        );

        foreach ((StudyResult study, IReadOnlyList<Check> own) in studies)
        {
            foreach (Check check in own.Where(check => check.Outcome == Outcome.KnownMiss || check.Absence is not null))
            {
                yield return new Paragraph(
                    $"{study.Study.Title}, {Subject(study, check)}: {check.Absence ?? check.Expectation.KnownMiss}"
                );
            }
        }
    }

    private static IReadOnlyList<string> Row(StudyResult study, Check check, bool indent) =>
        [
            (indent ? "- " : "") + Subject(study, check),
            Number(check.Expectation, check.Simulated),
            Expected(check.Expectation),
            Figure.Error(check.Error),
            check.Outcome switch
            {
                Outcome.Held => "ok",
                Outcome.Failed => "FAIL",
                _ => "miss",
            },
        ];

    private static string Subject(StudyResult study, Check check)
    {
        Scenario scenario = study.Study.Points[check.Result.Case.Point];
        string?[] parts =
        [
            scenario.Engines.Count > 1
                ? check.Result.Case.Engine + (check.Expectation.Over is { } over ? $" over {over}" : "")
                : null,
            scenario.Devices.Count > 1 ? check.Result.Case.Device : null,
            check.Expectation.Phase is not null || check.Result.Case.Sweep.Count > 0
                ? RunView.GroupLabel(study, check.Result)
                : null,
            check.Expectation.OverPhase is { } phase ? $"over {phase}" : null,
        ];
        string which = string.Join(", ", parts.Where(part => !string.IsNullOrEmpty(part)));
        return which.Length == 0 ? check.Expectation.Metric! : $"{check.Expectation.Metric} ({which})";
    }

    // B for a billion would pass for bytes beside a size.
    private static string Number(Expectation expected, double? value) =>
        value >= 1e9 && expected.Metric!.Contains("Size", StringComparison.Ordinal)
            ? $"{Figure.Number(value / 1e9, 4)}GB"
            : Figure.Number(value, 4);

    private static string Expected(Expectation expected)
    {
        string Plain(double? value) =>
            value >= 1e5 ? Number(expected, value) : value!.Value.ToString("0.#######", CultureInfo.InvariantCulture);
        return expected.Value is not null ? $"{Plain(expected.Value)} ±{Plain(expected.Within * 100)}%"
            : expected.Max is null ? $">= {Plain(expected.Min)}"
            : expected.Min is null ? $"<= {Plain(expected.Max)}"
            : $"{Plain(expected.Min)} to {Plain(expected.Max)}";
    }

    private static JsonObject Record(StudyResult study, Check check) =>
        new()
        {
            ["scenario"] = study.Study.Title,
            ["engine"] = check.Result.Case.Engine,
            ["device"] = check.Result.Case.Device,
            ["phase"] = check.Result.Phase.Phase,
            ["sweep"] = check.Result.Case.Sweep.DeepClone(),
            ["metric"] = check.Expectation.Metric,
            ["over"] = check.Expectation.Over,
            ["overPhase"] = check.Expectation.OverPhase,
            ["simulated"] = check.Simulated,
            ["expected"] = check.Expectation.Value,
            ["within"] = check.Expectation.Within,
            ["min"] = check.Expectation.Min,
            ["max"] = check.Expectation.Max,
            ["error"] = check.Error,
            ["outcome"] = Names.Dashed(check.Outcome),
            ["knownMiss"] = check.Expectation.KnownMiss,
        };
}
