using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Sections;
using IndexSim.Reports.Views;
using IndexSim.Studies;

namespace IndexSim.Reports.Html;

/// <summary>
/// A study's results as one page that needs no other file. It draws only on what a saved result holds, so the page is
/// the same whether it is made by the run or later.
/// </summary>
public static class ReportPage
{
    // About a screen of them.
    private const int MostWarnings = 40;

    public static string Of(StudyResult study)
    {
        var report = new ReportResults(study);
        Section[] sections =
        [
            .. study.Study.IsSizing ? SizingSections(study)
            : study.Study.IsForecast ? [new("Forecast", [.. ForecastSection.Of(study)])]
            : study.Study.Goal is not null ? [new("Tuning", [.. TuningView.Blocks(study)])]
            : RunSections(report),
            new(
                "Range of the fit",
                [.. RangeView.Blocks(study, study.Results, result => ResultLabels.Short(study, result))]
            ),
            new("Likely errors", [.. ErrorView.Blocks(study.Results)]),
            new("Expectations", [.. Expectations(study)]),
            new("Warnings", Warnings(study)),
            new("Amplification", [.. AmplificationSection.Of(report)]),
            new("Latency", [.. LatencySection.Of(report)]),
            new("Timelines", [.. TimelineSection.Of(report)]),
            new("Shape", [.. ShapeSection.Of(report)]),
        ];

        // Study.Title falls back on the file's name, which differs between a scenario and its result.
        return HtmlWriter.Page(
            study.Study.Scenario.Header.Name ?? "IndexSim report",
            Opening(study),
            [.. sections.Where(section => section.Blocks.Count > 0)]
        );
    }

    private static Section[] SizingSections(StudyResult study) =>
        [new("Findings", [new Bullets(SizingSection.Summary(study))]), new("Candidates", [.. SizingSection.Of(study)])];

    private static Section[] RunSections(ReportResults report) =>
        [
            new("Findings", [new Bullets([.. SummarySection.Of(report)])]),
            new("Sweep", [.. SweepSection.Of(report)]),
            new("Comparison", [.. ComparisonSection.Of(report)]),
        ];

    private static IEnumerable<Block> Opening(StudyResult study)
    {
        if (study.Study.Scenario.Header.Description is { } description)
        {
            yield return new Paragraph(description);
        }

        if (study.Results.Count > 0)
        {
            yield return new Paragraph(Setup(study));
        }

        if (study.Shard is { } shard)
        {
            yield return new Paragraph(
                $"This is only shard {shard.Index} of {shard.Count}. Merge the shards to compare every case."
            );
        }
    }

    private static string Setup(StudyResult study)
    {
        string Each(Func<Case, string> part) =>
            Labels.List([.. study.Results.Select(result => part(result.Case)).Distinct()], "or");
        string rows = Each(one => Figure.Number(one.Spec.Data.Rows));
        string rowSize = Each(one => Figure.RowSize(one.Spec.Data));
        string device = Each(one => one.Device);
        string mode = Each(one => Names.Dashed(one.Spec.Mode));
        string scale = Each(one => $"{one.Spec.Scale.Factor}");
        return $"Simulated by IndexSim: {rows} rows of {rowSize} on {device}, {mode} mode, scale {scale}.";
    }

    private static IEnumerable<Block> Expectations(StudyResult study)
    {
        IReadOnlyList<Check> checks = study.Checks();
        if (checks.Count == 0)
        {
            return [];
        }

        string title = $"{study.Study.Title}, ";
        Block WithoutTitle(Block block) =>
            block is Paragraph note && note.Text.StartsWith(title, StringComparison.Ordinal)
                ? new Paragraph(note.Text[title.Length..])
                : block;
        return ChecksView.Blocks([(study, checks)]).Select(WithoutTitle).SelectMany(ComparisonSection.Capped);
    }

    private static Block[] Warnings(StudyResult study)
    {
        string[] all = [.. ResultView.Warnings(study)];
        List<string> shown = [.. all.Take(MostWarnings)];
        if (all.Length > MostWarnings)
        {
            shown.Add($"The JSON result has {all.Length - MostWarnings} more.");
        }

        return shown.Count == 0 ? [] : [new Bullets(shown)];
    }
}
