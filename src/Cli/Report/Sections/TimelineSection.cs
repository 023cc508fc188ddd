using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Cli;

/// <summary>How the figures moved during the measured part of each phase.</summary>
internal static class TimelineSection
{
    // Each set is up to seven charts, and they make most of a page's size.
    private const int MostSets = 6;

    private static readonly Indicator DeviceReads = new(
        "deviceReadsPerOp",
        "Device reads",
        Dimension.Count("per operation")
    );

    public static IEnumerable<Block> Of(Cast cast)
    {
        CaseResult[] all =
        [
            .. cast.Drawn.Where(result => result.Phase.Timeline.Values.Any(series => series.Count > 0)),
        ];
        CaseResult[][] sets =
        [
            .. all.GroupBy(result => (result.Phase.Phase, cast.Study.Study.IsSizing ? "" : result.Case.Device))
                .SelectMany(group => group.Chunk(Palette.Size)),
        ];
        sets =
            all.Length is > 0 && all.Length <= Palette.Size && all.DistinctBy(result => result.Phase.Phase).Count() == 1
                ? [all]
                : sets;
        if (sets.Length > MostSets)
        {
            yield return new Paragraph(
                $"Timelines are drawn for only {sets.Take(MostSets).Sum(set => set.Length)} of "
                    + $"{Figure.Count(cast.Study.Results.Count, "result")}."
            );
        }

        foreach ((int index, CaseResult[] set) in sets.Take(MostSets).Index())
        {
            var charts = new Gallery([.. Charts(cast, set).OfType<Chart>()]);
            yield return sets.Length == 1
                ? charts
                : new Fold(Words.List([.. set.Select(cast.Label)]), IsOpen: index == 0, [charts]);
        }
    }

    private static IEnumerable<Chart?> Charts(Cast cast, CaseResult[] set)
    {
        Indicator[] indicators =
        [
            Indicator.Throughput,
            Indicator.P99,
            new("databaseSize", "Space in use", Dimension.Bytes),
            new("debt", "Compaction and cleaning debt", Dimension.Bytes),
            set.All(result => Series(result, DeviceReads.Metric).Count > 0) ? DeviceReads : Indicator.Misses,
            new("bytesReadPerOp", "Read per operation", Dimension.Bytes),
            new("bytesWrittenPerOp", "Written per operation", Dimension.Bytes),
        ];

        // Cases take very different times over the same work. The axis is the first on which none is squeezed into a
        // corner.
        bool Suits(string series) =>
            set.Select(result => Series(result, series) is [.., var end] ? end : 0).Order().ToArray() is var ends
            && ends[0] > 0
            && ends[^1] <= 3 * ends[0];
        (string? across, string name, Dimension dimension) =
            Suits("time") ? ("time", "Simulated time", Dimension.Time)
            : Suits("operations") ? ("operations", "Work done", Dimension.Count("operations"))
            : (null, "Progress", Dimension.Count("% of the measured part"));
        Curve Line(CaseResult result, IReadOnlyList<double> figures) =>
            new(
                cast.Label(result),
                [
                    .. (
                        across is null
                            ? figures.Select((_, slice) => 100.0 * (slice + 1) / figures.Count)
                            : Series(result, across)
                    ).Zip(figures, (x, y) => (x, (double?)y)),
                ]
            );
        double end = across is null ? 100 : set.Max(result => Series(result, across)[^1]);
        return indicators.Select(indicator =>
            LineChart.Of(
                $"{indicator.Name} during the run",
                Plot.Linear(AxisPosition.Bottom, name, dimension, end),
                indicator,
                [.. set.Select(result => Line(result, Series(result, indicator.Metric)))],
                Stroke.Lines
            )
        );
    }

    private static IReadOnlyList<double> Series(CaseResult result, string name) =>
        result.Phase.Timeline.GetValueOrDefault(name) ?? [];
}
