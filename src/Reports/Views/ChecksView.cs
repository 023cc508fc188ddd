using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>Simulated figures beside the expected ones.</summary>
public static class ChecksView
{
    public static Document Of(IReadOnlyList<StudyResult> studies)
    {
        (StudyResult Study, IReadOnlyList<Check> Checks)[] all = [.. studies.Select(study => (study, study.Checks()))];
        return new Document(
            [.. Blocks(all)],
            all.SelectMany(study => study.Checks.Select(check => Record(study.Study, check)))
        );
    }

    internal static List<Block> Blocks(IReadOnlyList<(StudyResult Study, IReadOnlyList<Check> Checks)> studies)
    {
        List<Block> blocks = [Table(studies), new Paragraph(Tally([.. studies.SelectMany(study => study.Checks)]))];
        foreach ((StudyResult study, IReadOnlyList<Check> checks) in studies)
        {
            foreach (Check check in checks)
            {
                if (Remark(check) is { } remark)
                {
                    blocks.Add(new Paragraph($"{study.Study.Title}, {Subject(study, check)}: {remark}"));
                }
            }
        }

        return blocks;
    }

    private static string? Remark(Check check)
    {
        Expectation expected = check.Expectation;
        if (check.Simulated is not { } figure)
        {
            return check.Absence;
        }

        if (check.Outcome == Outcome.KnownMiss)
        {
            return expected.KnownMiss;
        }

        if (expected.Band is not { } band)
        {
            return null;
        }

        string now = $"The figure is now {Number(expected, figure)}";
        return expected.HoldsFor(figure)
            ? $"{now}, which holds. Remove its knownMiss."
            : $"{now}, outside its known band of {Number(expected, band.Min)} to {Number(expected, band.Max)}.";
    }

    private static Sheet Table(IReadOnlyList<(StudyResult Study, IReadOnlyList<Check> Checks)> studies)
    {
        bool hasSeveral = studies.Count > 1;
        List<IReadOnlyList<string>> rows = [];
        foreach ((StudyResult study, IReadOnlyList<Check> checks) in studies)
        {
            if (hasSeveral)
            {
                rows.Add([study.Study.Title, "", "", "", ""]);
            }

            rows.AddRange(checks.Select(check => Row(study, check, indent: hasSeveral)));
        }

        return new Sheet(
            [hasSeveral ? "scenario and metric" : "metric", ">simulated", ">expected", ">error", ""],
            rows
        );
    }

    private static string Tally(Check[] checks)
    {
        int Count(Outcome outcome) => checks.Count(check => check.Outcome == outcome);
        string counts =
            $"{Count(Outcome.Held)} held, {Count(Outcome.Failed)} failed, {Count(Outcome.KnownMiss)} known to miss.";
        double[] errors = [.. checks.Select(check => check.Error).OfType<double>().Select(Math.Abs).Order()];
        if (errors.Length < 2)
        {
            return counts;
        }

        double median = (errors[errors.Length / 2] + errors[(errors.Length - 1) / 2]) / 2;
        return string.Create(
            CultureInfo.InvariantCulture,
            $"{counts} Median error {median:0.0%} over {errors.Length} values."
        );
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
        Expectation expected = check.Expectation;
        Case one = check.Result.Case;
        Scenario scenario = study.Study.Points[one.Point];
        List<string> parts = [];
        if (scenario.Engines.Count > 1)
        {
            parts.Add(expected.Over is null ? one.Engine : $"{one.Engine} over {expected.Over}");
        }

        if (scenario.Devices.Count > 1)
        {
            parts.Add(one.Device);
        }

        if (expected.Phase is not null || one.Sweep.Count > 0)
        {
            parts.Add(ResultLabels.Group(study, check.Result));
        }

        if (expected.OverPhase is not null)
        {
            parts.Add($"over {expected.OverPhase}");
        }

        string which = string.Join(", ", parts.Where(part => part.Length > 0));
        return which.Length == 0 ? expected.Metric! : $"{expected.Metric} ({which})";
    }

    // B for a billion would pass for bytes beside a size.
    private static string Number(Expectation expected, double? value) =>
        value >= 1e9 && IsSize(expected.Metric!) ? $"{Figure.Number(value / 1e9, 4)}GB" : Figure.Number(value, 4);

    // A plug-in's metric has no declaration, so its name has to say.
    private static bool IsSize(string name) =>
        Metric.Find(name) is { } metric
            ? metric.Unit == MetricUnit.Bytes
            : name.Contains("Size", StringComparison.Ordinal);

    private static string Expected(Expectation expected)
    {
        string Plain(double? value) =>
            value >= 1e5 ? Number(expected, value) : value!.Value.ToString("0.#######", CultureInfo.InvariantCulture);
        return expected switch
        {
            { Value: not null } => $"{Plain(expected.Value)} ±{Plain(expected.Within * 100)}%",
            { Max: null } => $">= {Plain(expected.Min)}",
            { Min: null } => $"<= {Plain(expected.Max)}",
            _ => $"{Plain(expected.Min)} to {Plain(expected.Max)}",
        };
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
            ["knownMissMin"] = check.Expectation.Band?.Min,
            ["knownMissMax"] = check.Expectation.Band?.Max,
        };
}
