using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;

namespace IndexSim.Reports.Html.Sections;

/// <summary>The four amplifications side by side, and what the written bytes were for.</summary>
internal static class AmplificationSection
{
    public static IEnumerable<Block> Of(ReportResults report)
    {
        Metric[] amplifications = [Metric.ReadAmp, Metric.WriteAmp, Metric.SpaceAmp, Metric.CacheAmp];
        Metric[] metrics = [.. amplifications.Where(metric => report.Drawn.Any(result => result[metric] is not null))];
        RowSeries[] causes = Causes(report);
        List<Block> blocks = [.. report.Omissions];
        if (metrics.Length > 0)
        {
            blocks.Add(
                new Paragraph(
                    "Each is in bytes per key and value byte, and less is better: "
                        + "read past the cache, written to data files, kept on the device, "
                        + "and held in memory so that a get reads storage at most once."
                )
            );
            blocks.Add(Panels(report, "Amplification (less is better)", metrics));
        }

        if (causes.Length > 0)
        {
            blocks.Add(
                RowChart.Stacked(
                    "Bytes written, by cause",
                    "Written per operation",
                    [.. report.Drawn.Select(report.Label)],
                    causes
                )
            );
        }

        return blocks;
    }

    public static Chart Panels(ReportResults report, string title, IEnumerable<Metric> metrics) =>
        RowChart.Panels(
            title,
            [.. report.Drawn.Select(report.Label)],
            [
                .. metrics.Select(metric => new RowSeries(
                    metric.Title,
                    Dimension.Of(metric),
                    [.. report.Drawn.Select(result => result[metric])]
                )),
            ]
        );

    private static RowSeries[] Causes(ReportResults report)
    {
        IReadOnlyDictionary<string, double>[] written = [.. report.Drawn.Select(result => result.WrittenByCause())];
        RowSeries SeriesOf(string cause) =>
            new(cause, Dimension.Bytes, [.. written.Select(bytes => (double?)bytes.GetValueOrDefault(cause))])
            {
                Look = Enum.TryParse(cause, ignoreCase: true, out Cause known) ? (int)known : null,
            };
        IEnumerable<string> causes = written.SelectMany(bytes => bytes.Keys.Where(cause => bytes[cause] > 0));
        return [.. causes.Distinct().Select(SeriesOf)];
    }
}
