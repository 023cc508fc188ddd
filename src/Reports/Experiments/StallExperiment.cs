using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Reports.Experiments;

internal sealed class StallExperiment : Experiment
{
    private static readonly string[] Loops = ["Closed loop", "Open loop"];

    public override string Name => "stalls";

    public override string Title => "Stalls, in closed and open loops";

    public override string ShortTitle => "Stalls";

    public override IReadOnlyList<string> Introduction { get; } =
    [
        "An LSM tree on a disk takes writes until too many files wait in L0, and then there is a stall. "
            + "The same tree is "
            + "measured twice: in a closed loop, and in an open loop at the rate that you choose. "
            + "See which p99 shows the stalls.",
    ];

    public override IReadOnlyList<Control> Controls { get; } =
    [
        new(
            "rate",
            "Writes that arrive each second",
            ["2500", "5000", "10000", "12500", "15000", "20000", "30000"],
            "12500"
        ),
        new("files", "Files in L0 at which writes stop", ["4", "5", "6", "8", "12", "20"], "4"),
    ];

    public override IReadOnlyList<string> Commands(IReadOnlyDictionary<string, string> chosen) =>
        [Scenario(chosen).Command("run")];

    public override IEnumerable<Document> Answers(
        IReadOnlyDictionary<string, string> chosen,
        CancellationToken cancellation
    )
    {
        Trial trial = Scenario(chosen);
        yield return Answer(trial.Known?.Results ?? []);
        yield return Answer(trial.Run(cancellation).Results);
    }

    private static Trial Scenario(IReadOnlyDictionary<string, string> chosen) =>
        new(
            "stalls",
            $"phases.open.workload.rate={chosen["rate"]}",
            $"engines.l0Slowdown={chosen["files"]}",
            $"engines.l0Stop={chosen["files"]}"
        );

    private static IReadOnlyList<double> Series(CaseResult loop, Metric metric) =>
        loop.Phase.Timeline.GetValueOrDefault(metric.Name) ?? [];

    private static Document Answer(IReadOnlyList<CaseResult> loops)
    {
        string Of(int loop, Metric metric) =>
            loops.ElementAtOrDefault(loop) switch
            {
                null => Figure.Absent,
                { Phase.Status: Status.Overloaded } when metric == Metric.LatencyP99 => "overloaded",
                var result => result.Text(metric),
            };
        var figures = new Readout([
            ("Closed loop, writes a second", Of(0, Metric.Throughput)),
            ("Closed loop, time in stalls", Of(0, Metric.StallShare)),
            ("Closed loop, p99", Of(0, Metric.LatencyP99)),
            ("Open loop, p99", Of(1, Metric.LatencyP99)),
        ]);
        Chart?[] charts =
        [
            OverTime(loops, Metric.Throughput, "Writes finished"),
            OverTime(loops, Metric.LatencyP99, "p99 in each moment"),
        ];
        return new Document([figures, new Gallery([.. charts.OfType<Chart>()])], loops.SelectMany(Records));
    }

    private static IEnumerable<JsonObject> Records(CaseResult loop) =>
        Series(loop, TimelineSeries.Time)
            .Select(
                (time, i) =>
                    new JsonObject
                    {
                        ["loop"] = loop.Phase.Phase,
                        ["time"] = time,
                        ["throughput"] = Series(loop, Metric.Throughput)[i],
                        ["latencyP99"] = Series(loop, Metric.LatencyP99).Cast<double?>().ElementAtOrDefault(i),
                    }
            );

    private static Chart? OverTime(IReadOnlyList<CaseResult> loops, Metric metric, string title)
    {
        if (loops.Count == 0)
        {
            return null;
        }

        // A moment in which nothing finished has no latency.
        IEnumerable<double?> Figures(CaseResult loop) =>
            Series(loop, metric)
                .Zip(Series(loop, Metric.Throughput), (value, finished) =>
                    finished > 0 || metric == Metric.Throughput ? value : (double?)null
                );
        Curve[] curves =
        [
            .. loops.Select(
                (loop, i) => new Curve(Loops[i], [.. Series(loop, TimelineSeries.Time).Zip(Figures(loop))])
            ),
        ];
        double end = loops.Max(loop => Series(loop, TimelineSeries.Time)[^1]);
        return LineChart.Of(
            title,
            Plot.Linear(AxisPosition.Bottom, "Time", Dimension.Time, end),
            metric,
            curves,
            Stroke.Lines
        );
    }
}
