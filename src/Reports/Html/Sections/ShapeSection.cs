using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Reports.Html.Sections;

/// <summary>Each engine's primary index at the end, level by level, on one scale.</summary>
internal static class ShapeSection
{
    public static IEnumerable<Block> Of(ReportResults report)
    {
        CaseResult[] shaped =
        [
            .. report
                .Drawn.Where(result => result.Phase.Levels.Any(level => level.Bytes > 0))
                .GroupBy(result => result.Case.Engine)
                .Select(Representative),
        ];
        if (shaped.Length == 0)
        {
            return [];
        }

        double[] sizes =
        [
            .. shaped.SelectMany(result => result.Phase.Levels).Select(level => level.Bytes).Where(bytes => bytes > 0),
        ];
        Chart Draw(CaseResult result, IReadOnlyList<LevelShape> levels) =>
            RowChart.Noted(
                $"Shape of {Labels.Shorten(report.Label(result), 58)}",
                [.. levels.Select(level => level.Name)],
                new RowSeries(
                    "size",
                    Dimension.Bytes,
                    [.. levels.Select(level => level.Bytes > 0 ? level.Bytes : (double?)null)]
                ),
                levels.Select(Note),
                Plot.Log(AxisPosition.Bottom, "Size", Dimension.Bytes, sizes.Min(), sizes.Max())
            );
        return
        [
            new Paragraph(
                "The primary index at the end of one case of each engine, from the top down: "
                    + "each level's size, with its pages or files in brackets."
            ),
            new Gallery([.. shaped.Select(result => Draw(result, result.Phase.Levels))]),
        ];
    }

    // The device hardly changes a tree's shape, so one result stands for an engine: the last phase of its first case.
    private static CaseResult Representative(IEnumerable<CaseResult> results)
    {
        Case first = results.First().Case;
        return results.Last(result => result.Case.Device == first.Device && result.Case.Point == first.Point);
    }

    private static string Note(LevelShape level)
    {
        string count = level.Count < 1e4 ? $"{Math.Ceiling(level.Count)}" : Figure.Number(level.Count);
        return level.Bytes > 0 ? $"{Figure.Bytes(level.Bytes)} ({count})" : "empty";
    }
}
