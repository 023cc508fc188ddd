using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>Percentiles of response time, over all operations and for each kind.</summary>
internal static class LatencySection
{
    private static readonly (string Name, string Metric)[] Percentiles =
    [
        ("p50", "latencyP50"),
        ("p99", "latencyP99"),
        ("p99.9", "latencyP999"),
        ("max", "latencyMax"),
    ];

    public static IEnumerable<Block> Of(Cast cast)
    {
        CaseResult[] timed =
        [
            .. cast.Drawn.Where(result => Percentiles.Any(percentile => result[percentile.Metric] > 0)),
        ];
        if (timed.Length == 0)
        {
            return [];
        }

        Chart chart = RowChart.Dots(
            "Latency percentiles",
            "Response time",
            [.. timed.Select(cast.Label)],
            [
                .. Percentiles.Select(percentile => new RowSeries(
                    percentile.Name,
                    Dimension.Time,
                    [.. timed.Select(result => result[percentile.Metric])]
                )),
            ]
        );
        (CaseResult Result, string Kind)[] rows =
        [
            .. timed.SelectMany(result => result.KindsWith("latencyP50").Select(kind => (result, kind))),
        ];
        if (rows.DistinctBy(row => row.Kind).Count() < 2)
        {
            return [.. cast.Omissions, chart];
        }

        Sheet table = ComparisonSection.Table(
            rows,
            [
                new("case", row => cast.Label(row.Result)),
                new("operation", row => row.Kind),
                new(">ops/s", row => Figure.Number(row.Result[$"operations.{row.Kind}.throughput"])),
                .. Percentiles
                    .Prepend((Name: "mean", Metric: "latencyMean"))
                    .Select(figure => new Column<(CaseResult Result, string Kind)>(">" + figure.Name, row =>
                        Figure.Time(row.Result[$"operations.{row.Kind}.{figure.Metric}"])
                    )),
            ]
        );
        return [.. cast.Omissions, chart, new Fold("By kind of operation", IsOpen: rows.Length <= 20, [table])];
    }
}
