using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>
/// A study's results as one page that needs no other file. It draws only on what a saved result holds, so the page is
/// the same whether it is made by the run or later.
/// </summary>
internal static class ReportPage
{
    private const int MostWarnings = 40;

    public static string Of(StudyResult study)
    {
        var cast = new Cast(study);
        Section[] sections =
        [
            new(
                "Findings",
                [new Bullets([.. study.Study.IsSizing ? SizingSection.Findings(study) : Findings.Of(cast)])]
            ),
            new("Candidates", [.. study.Study.IsSizing ? SizingSection.Of(study) : []]),
            new("Sweep", [.. study.Study.IsSizing ? [] : SweepSection.Of(cast)]),
            new("Comparison", [.. study.Study.IsSizing ? [] : ComparisonSection.Of(cast)]),
            new("Expectations", [.. Expectations(study)]),
            new("Warnings", [.. Warnings(study)]),
            new("Amplification", [.. AmplificationSection.Of(cast)]),
            new("Latency", [.. LatencySection.Of(cast)]),
            new("Timelines", [.. TimelineSection.Of(cast)]),
            new("Shape", [.. ShapeSection.Of(cast)]),
        ];

        // Study.Title falls back on the file's name, which differs between a scenario and its result.
        return Html.Page(
            study.Study.Scenario.Header.Name ?? "IndexSim report",
            Opening(study),
            [.. sections.Where(section => section.Blocks.Count > 0)]
        );
    }

    private static IEnumerable<Block> Opening(StudyResult study)
    {
        string Each(Func<Case, string> part) =>
            Words.List([.. study.Results.Select(result => part(result.Case)).Distinct()], "or");
        string?[] lines =
        [
            study.Study.Scenario.Header.Description,
            study.Results.Count == 0
                ? null
                : $"Simulated by IndexSim: {Each(one => Figure.Number(one.Spec.Data.Rows))} rows of "
                    + $"{Each(one => Figure.RowSize(one.Spec.Data))} "
                    + $"on {Each(one => one.Device)}, {Each(one => Names.Dashed(one.Spec.Mode))} mode, "
                    + $"scale {Each(one => $"{one.Spec.Scale.Factor}")}.",
            study.Shard is { } shard
                ? $"This is only shard {shard.Index} of {shard.Count}. Merge the shards to compare every case."
                : null,
        ];
        return lines.OfType<string>().Select(line => new Paragraph(line));
    }

    private static IEnumerable<Block> Expectations(StudyResult study)
    {
        string title = $"{study.Study.Title}, ";
        return study.Checks() is not { Count: > 0 } checks
            ? []
            : ChecksView
                .Blocks([(study, checks)])
                .Select(block =>
                    block is Paragraph note && note.Text.StartsWith(title, StringComparison.Ordinal)
                        ? new Paragraph(note.Text[title.Length..])
                        : block
                )
                .SelectMany(ComparisonSection.Capped);
    }

    private static IEnumerable<Block> Warnings(StudyResult study)
    {
        string[] all = [.. RunView.Warnings(study)];
        return all.Length == 0
            ? []
            :
            [
                new Bullets(
                    all.Length > MostWarnings
                        ? [.. all.Take(MostWarnings), $"The JSON result has {all.Length - MostWarnings} more."]
                        : all
                ),
            ];
    }
}
