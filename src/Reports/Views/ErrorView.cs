using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>The likely errors of some results' headline figures, and what they leave out.</summary>
internal static class ErrorView
{
    private const string Meaning =
        "Likely error: about nine times in ten, the real figure is this near, given that the scenario's devices, "
        + "processor and data are as stated.";

    private static readonly Metric[] Shown =
    [
        Metric.Throughput,
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.SpaceAmp,
    ];

    /// <summary>One row for each engine, with the widest error among its results.</summary>
    public static IEnumerable<Block> Blocks(IEnumerable<CaseResult> results)
    {
        IGrouping<string, CaseResult>[] engines =
        [
            .. results.Where(result => result.Phase.LikelyErrors.Count > 0).GroupBy(result => result.Case.Engine),
        ];
        if (engines.Length == 0)
        {
            return [];
        }

        IEnumerable<Column<IGrouping<string, CaseResult>>> columns =
            from metric in Shown
            where engines.Any(engine => Widest(engine, metric) is not null)
            select new Column<IGrouping<string, CaseResult>>(">" + metric.ShortHeading, engine =>
                Text(Widest(engine, metric))
            );
        IEnumerable<string> gaps = engines
            .SelectMany(engine => engine)
            .Select(result => result.Phase.Unchecked)
            .OfType<string>();
        return
        [
            Columns.Table(engines, [new("likely error", engine => engine.Key), .. columns]),
            new Paragraph(string.Join(' ', gaps.Distinct().Prepend(Meaning))),
        ];
    }

    private static double? Widest(IEnumerable<CaseResult> results, Metric metric) =>
        results.Max(result => metric.In(result.Phase.LikelyErrors));

    // Past a half, "plus or minus" would mislead, since the real figure is as likely to be smaller by that factor.
    private static string Text(double? error) =>
        error switch
        {
            null => Figure.Absent,
            < 0.01 => "<1%",
            < 0.5 => $"±{Figure.Percent(error)}",
            _ => $"×{Figure.Number(1 + error, digits: 2)}",
        };
}
