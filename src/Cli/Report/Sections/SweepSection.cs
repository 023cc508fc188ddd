using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>For each swept path, the headline figures against its values.</summary>
internal static class SweepSection
{
    // Enough for thirty engines.
    private const int MostSets = 5;

    private static readonly Indicator[] Indicators =
    [
        Indicator.Throughput,
        Indicator.P99,
        Indicator.Misses,
        Indicator.WriteAmp,
        Indicator.SpaceAmp,
        Indicator.ReadAmp,
    ];

    public static IEnumerable<Block> Of(Cast cast) => cast.Axes.SelectMany(axis => Along(cast, axis.Path, axis.Column));

    private static IEnumerable<Block> Along(Cast cast, string path, Column<CaseResult> swept)
    {
        var axis = new SweepAxis(path, [.. cast.Study.Results.Select(swept.Cell).Distinct()]);
        IGrouping<string, CaseResult>[] curves =
        [
            .. cast.Study.Results.GroupBy(result => Cast.Label(result, cast.Keys.Where(key => key != swept))),
        ];
        IGrouping<string, CaseResult>[][] sets = [.. curves.Chunk(Palette.Size).Take(MostSets)];
        yield return new Heading(path);
        if (curves.Length > MostSets * Palette.Size)
        {
            yield return new Paragraph(
                $"Only the first {MostSets * Palette.Size} of {Figure.Count(curves.Length, "curve")} are drawn."
            );
        }

        foreach ((int index, IGrouping<string, CaseResult>[] set) in sets.Index())
        {
            Chart? Draw(Indicator indicator) =>
                LineChart.Of(
                    $"{indicator.Name} by {path}",
                    axis.Draw(),
                    indicator,
                    [
                        .. set.Select(curve => new Curve(
                            curve.Key,
                            [
                                .. curve
                                    .Select(result => (X: axis[swept.Cell(result)], Y: result[indicator.Metric]))
                                    .OrderBy(point => point.X),
                            ]
                        )),
                    ],
                    axis.IsNumeric ? Stroke.LinesAndMarkers : Stroke.Markers
                );
            var charts = new Gallery([.. Indicators.Select(Draw).OfType<Chart>()]);
            yield return sets.Length == 1
                ? charts
                : new Fold(Words.List([.. set.Select(curve => curve.Key)]), IsOpen: index == 0, [charts]);
        }
    }
}
