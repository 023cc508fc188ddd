using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>One result in more detail: over time, and by kind of operation.</summary>
internal static class DetailView
{
    // One row for each of the batches that the confidence intervals come from.
    private const int Rows = 10;

    /// <summary>The measures that iostat and a benchmark's own log give, with neighbouring slices joined.</summary>
    public static Sheet Timeline(CaseResult result)
    {
        IReadOnlyDictionary<string, IReadOnlyList<double>> timeline = result.Phase.Timeline;
        int count = timeline[TimelineSeries.Operations.Name].Count;
        IEnumerable<Period> periods = Enumerable
            .Range(0, count)
            .Chunk(Math.Max(1, count / Rows))
            .Select(slices => new Period(timeline, slices));
        return Columns.Table(
            periods,
            new(">until", period => period.End),
            Column(Metric.Throughput, period => period.Throughput),
            new(">worst p99", period => Figure.Time(period.Worst(Metric.LatencyP99))),
            Column(Metric.DeviceReadsPerOp, period => period.PerOperation(Metric.DeviceReadsPerOp)),
            new(">KiB read/op", period => Figure.Short(period.PerOperation(Metric.BytesReadPerOp) / Size.KiB)),
            new(">KiB written/op", period => Figure.Short(period.PerOperation(Metric.BytesWrittenPerOp) / Size.KiB)),
            Column(Metric.DatabaseSize, period => period.Last(Metric.DatabaseSize))
        );
    }

    public static Sheet ByKind(CaseResult result)
    {
        Metric[] metrics = [Metric.LatencyMean, Metric.LatencyP50, Metric.LatencyP99, Metric.ReadsPerOp];
        Column<string>[] figures =
        [
            new(">share", kind => result.Text(Metric.ShareOfOperations[kind])),
            .. metrics.Select(metric => new Column<string>(">" + metric.ShortHeading, kind =>
                result.Text(metric.OfKind(kind))
            )),
        ];
        string[] kinds = result.MembersOf(Metric.ShareOfOperations);
        return Columns.Fit(kinds, [new("operation", kind => kind)], figures).First();
    }

    private static Column<Period> Column(Metric metric, Func<Period, double?> figure) =>
        new(">" + metric.Heading, period => Figure.Of(metric.Unit, figure(period)));

    /// <summary>Neighbouring slices of a timeline, taken as one.</summary>
    private sealed class Period(IReadOnlyDictionary<string, IReadOnlyList<double>> timeline, int[] slices)
    {
        public string End =>
            Last(TimelineSeries.Time) is { } time
                ? Figure.Time(time)
                : $"{Figure.Number(Last(TimelineSeries.Operations))} ops";

        public double? Throughput => Operations / Rise(TimelineSeries.Time, slices[0], slices[^1]);

        private double? Operations => Rise(TimelineSeries.Operations, slices[0], slices[^1]);

        public double? Last(Metric series) => At(series, slices[^1]);

        public double? Worst(Metric series) => slices.Max(slice => At(series, slice));

        public double? PerOperation(Metric series)
        {
            bool isMeasured = timeline.ContainsKey(series.Name) && Operations > 0;
            double? total = slices.Sum(slice => At(series, slice) * Rise(TimelineSeries.Operations, slice, slice));
            return isMeasured ? total / Operations : null;
        }

        private double? Rise(Metric series, int first, int last) => At(series, last) - At(series, first - 1);

        private double? At(Metric series, int slice) => slice < 0 ? 0 : timeline.GetValueOrDefault(series.Name)?[slice];
    }
}
