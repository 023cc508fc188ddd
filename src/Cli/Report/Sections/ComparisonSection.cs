using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>The headline figures of every result.</summary>
internal static class ComparisonSection
{
    // Past this a table is for a spreadsheet, and not for reading.
    private const int MostRows = 300;

    public static IEnumerable<Block> Of(Cast cast)
    {
        if (cast.Study.Results.Count == 0)
        {
            return [];
        }

        Sheet table = Table(
            cast.Study.Results,
            [
                .. cast.Keys,
                new(">ops/s", result => Figure.Number(result["throughput"])),
                new(">p50", result => Figure.Time(result["latencyP50"])),
                new(">p99", result => Figure.Time(result["latencyP99"])),
                new(">compares /op", result => Figure.Short(result["comparisonsPerOp"])),
                new(">reads /op", result => Figure.Short(result["readsPerOp"])),
                new(">written /op", result => Figure.Bytes(result["bytesWrittenPerOp"])),
                new(">read amp", result => Figure.Short(result["readAmp"])),
                new(">write amp", result => Figure.Short(result["writeAmp"])),
                new(">flash amp", result => Figure.Short(result["flashAmp"])),
                new(">space amp", result => Figure.Short(result["spaceAmp"])),
                new(">cache amp", result => Figure.Short(result["cacheAmp"])),
                new(">stalled", result =>
                    result["stallShare"] >= 0.005 ? Figure.Percent(result["stallShare"]) : Figure.Absent
                ),
                new("bottleneck", result => result.BottleneckText() ?? Figure.Absent),
                new("status", result =>
                    result.Phase.Status == Status.Ok ? Figure.Absent : Names.Dashed(result.Phase.Status)
                ),
            ]
        );
        Indicator[] speed =
        [
            .. new[] { Indicator.Throughput, Indicator.P99 }.Where(indicator =>
                cast.Drawn.Any(result => result[indicator.Metric] > 0)
            ),
        ];
        return speed.Length == 0 || cast.Drawn.Count < 2 || cast.Axes.Count > 0
            ? Capped(table)
            : [.. Capped(table), .. cast.Omissions, AmplificationSection.Panels(cast, "Speed", speed)];
    }

    /// <summary>A column with nothing in it is left out.</summary>
    public static Sheet Table<T>(IReadOnlyList<T> rows, IEnumerable<Column<T>> columns) =>
        Columns.Table(
            rows,
            [.. columns.Where(column => rows.Any(row => column.Cell(row) is not (Figure.Absent or "")))]
        );

    public static IEnumerable<Block> Capped(Block block) =>
        block is not Sheet { Rows.Count: > MostRows } sheet
            ? [block]
            :
            [
                new Paragraph(
                    $"Only the first {MostRows} of {Figure.Count(sheet.Rows.Count, "row")} are listed. "
                        + "The other formats have them all."
                ),
                sheet with
                {
                    Rows = [.. sheet.Rows.Take(MostRows)],
                },
            ];
}
