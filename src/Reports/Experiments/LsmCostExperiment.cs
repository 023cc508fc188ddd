using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;
using OxyPlot.Axes;

namespace IndexSim.Reports.Experiments;

internal sealed class LsmCostExperiment : Experiment
{
    private const string Most = "fanout - 1";

    private static readonly int[] Fanouts = [2, 3, 4, 6, 8, 12, 16];
    private static readonly Metric AbsentReads = Metric.ReadsPerOp.OfKind("getAbsent");

    public override string Name => "lsm-costs";

    public override string Title => "The LSM cost model";

    public override string ShortTitle => "LSM costs";

    public override IReadOnlyList<string> Introduction { get; } =
    [
        "An LSM tree trades write amplification against the blocks that a get of an absent key reads in vain. The line "
            + "is the formula at each fanout, and the dots are simulations of the same trees.",
        "One run in each level is leveling, and the most in each is tiering. Lazy leveling has the most in the upper "
            + "levels and one in the last. Monkey gives each small run's filter more bits, "
            + "and the largest one's fewer.",
    ];

    public override IReadOnlyList<Control> Controls { get; } =
    [
        new("fanout", "Fanout", [.. Fanouts.Select(fanout => $"{fanout}")], "6"),
        new("runs", "Runs in each upper level", ["1", "2", "3", Most], "1"),
        new("last", "Runs in the last level", ["1", "2", Most], "1"),
        new("bits", "Filter bits for each key", ["0", "2", "5", "8", "10"], "5"),
        new("monkey", "Monkey", ["off", "on"], "off"),
    ];

    public override IReadOnlyList<string> Commands(IReadOnlyDictionary<string, string> chosen) =>
        [Tree(chosen, Fanout(chosen)).Command("explain") + " --topic amplification"];

    public override IEnumerable<Document> Answers(
        IReadOnlyDictionary<string, string> chosen,
        CancellationToken cancellation
    )
    {
        Point[] points = [.. Fanouts.Select(fanout => new Point(fanout, Tree(chosen, fanout)))];
        Point own = points.Single(point => point.Fanout == Fanout(chosen));
        yield return Answer(points, own);
        foreach (
            Point point in points
                .Where(one => one.Trial.Known is null)
                .OrderBy(one => Math.Abs(one.Fanout - own.Fanout))
        )
        {
            point.Trial.Run(cancellation);
            yield return Answer(points, own);
        }
    }

    private static int Fanout(IReadOnlyDictionary<string, string> chosen) =>
        int.Parse(chosen["fanout"], CultureInfo.InvariantCulture);

    // A level is merged away when as many runs as the fanout have arrived.
    private static Trial Tree(IReadOnlyDictionary<string, string> chosen, int fanout)
    {
        int Runs(string key) =>
            chosen[key] == Most
                ? fanout - 1
                : Math.Min(fanout - 1, int.Parse(chosen[key], CultureInfo.InvariantCulture));
        return new Trial(
            "lsm-costs",
            $"engines.fanout={fanout}",
            $"engines.runsPerLevel={Runs("runs")}",
            $"engines.runsInLastLevel={Runs("last")}",
            $"engines.bloomBitsPerKey={chosen["bits"]}",
            $"engines.monkey={(chosen["monkey"] == "on" ? "true" : "false")}"
        );
    }

    private static Document Answer(Point[] points, Point own)
    {
        Sheet levels = Columns.Table(
            own.FormulaOf(Formula.BitsByLevel).Terms,
            new("level", level => level.Level),
            new(">runs", level => $"{level.Runs}"),
            new(">bits for each key", level => Figure.Number(level.Value)),
            new(">false positive rate", level => Figure.Short(level.FalsePositiveRate)),
            new(">blocks read in vain", level => Figure.Short(level.Runs * level.FalsePositiveRate))
        );
        Sheet fanouts = Columns.Table(
            points,
            new(">fanout", point => $"{point.Fanout}"),
            new(">writes, formula", point => Figure.Number(point.Writes)),
            new(">writes, simulated", point => Figure.Number(point.Simulated(Metric.WriteAmp))),
            new(">reads, formula", point => Figure.Short(point.Reads)),
            new(">reads, simulated", point => Figure.Short(point.Simulated(AbsentReads)))
        );
        Block[] blocks =
        [
            new Readout([
                ("Write amplification, by the formula", Figure.Number(own.Writes)),
                ("Write amplification, simulated", Figure.Number(own.Simulated(Metric.WriteAmp))),
                ("Reads in vain, by the formula", Figure.Short(own.Reads)),
                ("Reads in vain, simulated", Figure.Short(own.Simulated(AbsentReads))),
            ]),
            new Gallery([TradeOff(points, own)]),
            new Paragraph($"The formula has every level at its fullest. {own.FormulaOf(Formula.WriteAmp).Reason}"),
            new Heading("Your tree, level by level"),
            levels,
            new Heading("Each fanout"),
            fanouts,
        ];
        IEnumerable<JsonObject> records = points.Select(point => new JsonObject
        {
            ["fanout"] = point.Fanout,
            ["writeAmpByFormula"] = point.Writes,
            ["writeAmp"] = point.Simulated(Metric.WriteAmp),
            ["absentReadsByFormula"] = point.Reads,
            ["absentReads"] = point.Simulated(AbsentReads),
        });
        return new Document(blocks, records);
    }

    private static Chart TradeOff(Point[] points, Point own)
    {
        (double X, double? Y)[] dots =
        [
            .. points
                .Where(point => point.Trial.Known is not null)
                .Select(point => (point.Simulated(Metric.WriteAmp)!.Value, point.Simulated(AbsentReads))),
        ];
        Curve[] curves =
        [
            new("Formula", [.. points.Select(point => (point.Writes, (double?)point.Reads))]),
            new("Simulated", dots) { IsScatter = true },
            new("Your fanout", [(own.Writes, own.Reads)]) { IsHighlight = true },
        ];
        double widest = 1.1 * curves.SelectMany(curve => curve.Points).Max(point => point.X);
        Axis across = Plot.Linear(AxisPosition.Bottom, "Write amplification", Dimension.Ratio, widest);
        static Axis Up(double[] all) =>
            Plot.Linear(AxisPosition.Left, "Read in vain", Dimension.Count("blocks"), 1.15 * all.Max());
        return LineChart.Of("Read cost against write cost", across, Up, curves, Stroke.LinesAndMarkers)!;
    }

    private sealed class Point(int fanout, Trial trial)
    {
        private readonly Formula[] _formulas = [.. Explainer.Unmeasured(trial.Study.Cases[0])];

        public int Fanout => fanout;

        public Trial Trial => trial;

        public double Writes => FormulaOf(Formula.WriteAmp).Value;

        public double Reads => FormulaOf(Formula.AbsentReads).Value;

        public Formula FormulaOf(string topic) => _formulas.Single(formula => formula.Topic == topic);

        public double? Simulated(Metric metric) => trial.Known?.Results[0][metric];
    }
}
