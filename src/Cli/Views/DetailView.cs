using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>One result in more detail: over time, and by kind of operation.</summary>
internal static class DetailView
{
    private const int Rows = 10;

    /// <summary>The measures that iostat and a benchmark's own log give, with neighbouring slices joined.</summary>
    public static Sheet Timeline(CaseResult result)
    {
        IReadOnlyDictionary<string, IReadOnlyList<double>> series = result.Phase.Timeline;
        double? At(string name, int slice) => slice < 0 ? 0 : series.GetValueOrDefault(name)?[slice];
        double? Rise(string name, int[] slices) => At(name, slices[^1]) - At(name, slices[0] - 1);
        double? PerOperation(string name, int[] slices) =>
            series.ContainsKey(name) && Rise("operations", slices) > 0
                ? slices.Sum(slice => At(name, slice) * Rise("operations", [slice])) / Rise("operations", slices)
                : null;
        int count = series["operations"].Count;
        return Columns.Table(
            Enumerable.Range(0, count).Chunk(Math.Max(1, count / Rows)),
            new(">until", slices =>
                series.ContainsKey("time")
                    ? Figure.Time(At("time", slices[^1]))
                    : $"{Figure.Number(At("operations", slices[^1]))} ops"
            ),
            new(">ops/s", slices => Figure.Number(Rise("operations", slices) / Rise("time", slices))),
            new(">worst p99", slices => Figure.Time(slices.Max(slice => At("latencyP99", slice)))),
            new(">reads/op", slices => Figure.Short(PerOperation("deviceReadsPerOp", slices))),
            new(">KiB read/op", slices => Figure.Short(PerOperation("bytesReadPerOp", slices) / Core.Size.KiB)),
            new(">KiB written/op", slices => Figure.Short(PerOperation("bytesWrittenPerOp", slices) / Core.Size.KiB)),
            new(">size", slices => Figure.Bytes(At("databaseSize", slices[^1])))
        );
    }

    public static Sheet ByKind(CaseResult result) =>
        Columns
            .Fit(
                result.KindsWith("share"),
                [new("operation", kind => kind)],
                new(">share", kind => Figure.Percent(result[$"operations.{kind}.share"])),
                new(">mean", kind => Figure.Time(result[$"operations.{kind}.latencyMean"])),
                new(">p50", kind => Figure.Time(result[$"operations.{kind}.latencyP50"])),
                new(">p99", kind => Figure.Time(result[$"operations.{kind}.latencyP99"])),
                new(">rd/op", kind => Figure.Short(result[$"operations.{kind}.readsPerOp"]))
            )
            .First();
}
