using IndexSim.Core;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Cli;

/// <summary>Each engine's primary index at the end, level by level, on one scale.</summary>
internal static class ShapeSection
{
    public static IEnumerable<Block> Of(Cast cast)
    {
        // The device hardly changes a tree's shape, so one result stands for an engine: the last phase of its first
        // case.
        CaseResult[] shaped =
        [
            .. cast
                .Drawn.Where(result => result.Phase.Levels.Any(level => level.Bytes > 0))
                .GroupBy(result => result.Case.Engine)
                .Select(engine =>
                    engine.Last(result =>
                        (result.Case.Device, result.Case.Point)
                        == (engine.First().Case.Device, engine.First().Case.Point)
                    )
                ),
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
                $"Shape of {Words.Shorten(cast.Label(result), 58)}",
                [.. levels.Select(level => level.Name)],
                new RowSeries(
                    "size",
                    Dimension.Bytes,
                    [.. levels.Select(level => level.Bytes > 0 ? level.Bytes : (double?)null)]
                ),
                levels.Select(level =>
                    level.Bytes > 0
                        ? $"{Figure.Bytes(level.Bytes)} "
                            + $"({(level.Count < 1e4 ? $"{Math.Ceiling(level.Count)}" : Figure.Number(level.Count))})"
                        : "empty"
                ),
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
}
