using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>The headline figures of several runs in one table, with each case's rows together.</summary>
public static class PinnedView
{
    private static readonly Metric[] Headline =
    [
        Metric.Throughput,
        Metric.LatencyP99,
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.WriteAmp,
        Metric.SpaceAmp,
    ];

    public static Document Of(IReadOnlyList<(string Name, StudyResult Study)> runs)
    {
        (string Run, string Case, CaseResult Result)[] rows =
        [
            .. runs.SelectMany(run =>
                    run.Study.Results.Select(result => (run.Name, Case: ResultLabels.Of(run.Study, result), result))
                )
                .GroupBy(row => row.Case)
                .SelectMany(alike => alike),
        ];
        Sheet table = Columns.WithoutEmpty(
            rows,
            [
                new("case", row => row.Case),
                new("run", row => row.Run),
                .. Headline.Select(metric => new Column<(string Run, string Case, CaseResult Result)>(
                    $">{metric.ShortHeading}",
                    row => row.Result.Text(metric)
                )),
            ]
        );
        return new Document([table], []);
    }
}
