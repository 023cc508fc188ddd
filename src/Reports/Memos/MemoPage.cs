using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Studies;

namespace IndexSim.Reports.Memos;

/// <summary>
/// The answer of a sizing, a forecast or a tuning as one printable page, with none of the simulator's own terms.
/// </summary>
public static class MemoPage
{
    // It fits both A4 and Letter. Like the report's, it has no angle brackets or ampersands.
    private const string Style = """
        @page { margin: 14mm 18mm }
        body { font: 10pt/1.35 system-ui, sans-serif; color: #1a1a1a; background: #fff;
            max-width: 174mm; margin: 0 auto; overflow-wrap: anywhere }
        h1 { font-size: 16pt; margin: .4em 0 } h1 + p { font-size: 12pt; font-weight: 600 }
        h3 { font-size: 11pt; margin: 1em 0 .2em; border-bottom: 1px solid #ccc }
        p, ul { margin: .4em 0 } ul { padding-left: 1.2em }
        table { border-collapse: collapse; width: 100%; font-size: 9pt }
        th, td { padding: .15em .5em .15em 0; text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4 }
        .figure { text-align: right; white-space: nowrap; padding-right: 1.5em }
        figure { margin: .4em 0 } svg { display: block; margin: auto; max-width: 100%; max-height: 72mm; height: auto }
        figcaption, nav { display: none }
        """;

    /// <exception cref="ArgumentException">The study was only run, or this is a part of it.</exception>
    public static string Of(StudyResult study)
    {
        Memo memo = study switch
        {
            { Shard: null, Study.IsSizing: true } => SizingMemo.Of(study),
            { Shard: null, Study.IsForecast: true } => ForecastMemo.Of(study),
            { Shard: null, Study.Goal: not null } => TuningMemo.Of(study),
            _ => throw new ArgumentException("Only a whole sizing, forecast or tuning makes a memo.", nameof(study)),
        };
        Block?[] blocks =
        [
            new Paragraph(memo.Lead),
            new Paragraph(string.Join(' ', memo.Reasons)),
            memo.Chart,
            .. memo.Alternatives.Rows.Count > 0
                ? new Block[] { new Heading("The alternatives"), memo.Alternatives }
                : [],
            new Heading("What would change the answer"),
            new Bullets(memo.Assumptions),
            new Heading("How far to trust it"),
            new Paragraph(string.Join(' ', Trust(study.Study.Scenario, memo.Subject))),
        ];
        string title = Memo.Name(study.Study.Scenario.Header.Name ?? "Database capacity");
        return HtmlWriter.Page(title, blocks.OfType<Block>(), [], Style);
    }

    private static IEnumerable<string> Trust(Scenario scenario, CaseResult subject)
    {
        string? Match(Metric metric, string what)
        {
            Expectation? observed = scenario.Expect.FirstOrDefault(one =>
                one is { Simulated: not null, Value: > 0, Cache: null } && one.Metric == metric.Name
            );
            if ((observed?.Simulated / observed?.Value) is not { } ratio)
            {
                return null;
            }

            double wholePercent = Math.Ceiling(100 * Math.Abs(ratio - 1)) / 100;
            return $"within {Figure.Percent(wholePercent)} on {what}";
        }

        string?[] matches =
        [
            Match(Metric.ReadsPerOp, "reads from storage"),
            Match(Metric.BytesWrittenPerOp, "data written"),
        ];

        yield return "These figures are estimates from a computer model, and no such system was built and tested.";
        yield return matches.Any(match => match is not null)
            ? "The model was set to agree with the server's own measurements, "
                + $"and came {string.Join(" and ", matches.OfType<string>())}."
            : "The model has not been compared with measurements of this server.";
        if (subject.Phase.Unchecked is not null)
        {
            yield return "Parts of it have never been checked against the real database software.";
        }

        if (subject.Warnings.Count > 0)
        {
            yield return $"The full report has {Figure.Count(subject.Warnings.Count, "caution")} for an engineer to "
                + "read first.";
        }
    }
}
