using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Views;
using IndexSim.Studies;

namespace IndexSim.Reports.Html.Sections;

/// <summary>The headline figures of every result.</summary>
internal static class ComparisonSection
{
    // Past this a table is for a spreadsheet, and not for reading.
    private const int MostRows = 300;

    private static readonly Metric[] Compared =
    [
        Metric.Throughput,
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.ComparisonsPerOp,
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.ReadAmp,
        Metric.WriteAmp,
        Metric.FlashAmp,
        Metric.SpaceAmp,
        Metric.CacheAmp,
    ];

    private static readonly Metric[] Speed = [Metric.Throughput, Metric.LatencyP99];

    public static IEnumerable<Block> Of(ReportResults report)
    {
        if (report.Study.Results.Count == 0)
        {
            return [];
        }

        Sheet table = Columns.WithoutEmpty(
            report.Study.Results,
            [
                .. report.Keys,
                .. Compared.Select(ResultColumns.Of),
                ResultColumns.Of(Metric.StallShare) with
                {
                    Cell = Stalls,
                },
                new("bottleneck", result => result.BottleneckText() ?? Figure.Absent),
                new("status", UnusualStatus),
            ]
        );
        Metric[] speed = [.. Speed.Where(metric => report.Drawn.Any(result => result[metric] > 0))];
        return speed.Length == 0 || report.Drawn.Count < 2 || report.Axes.Count > 0
            ? Capped(table)
            : [.. Capped(table), .. report.Omissions, AmplificationSection.Panels(report, "Speed", speed)];
    }

    /// <summary>A block as it is, unless it is a long table: that is cut short, under a note that says so.</summary>
    public static IEnumerable<Block> Capped(Block block)
    {
        if (block is not Sheet { Rows.Count: > MostRows } sheet)
        {
            return [block];
        }

        string note =
            $"Only the first {MostRows} of {Figure.Count(sheet.Rows.Count, "row")} are listed. "
            + "The other formats have them all.";
        return [new Paragraph(note), sheet with { Rows = [.. sheet.Rows.Take(MostRows)] }];
    }

    private static string Stalls(CaseResult result) =>
        result.HasStalled() ? result.Text(Metric.StallShare) : Figure.Absent;

    private static string UnusualStatus(CaseResult result) =>
        result.Phase.Status == Status.Ok ? Figure.Absent : Names.Dashed(result.Phase.Status);
}
