using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using OxyPlot.Axes;

namespace IndexSim.Reports.Experiments;

internal sealed class FlashExperiment : Experiment
{
    // The rows of 4 KiB that take 50%, 75%, 90% and all of the drive.
    private static readonly string[] Rows = ["122M", "183M", "220M", "244M"];

    private static readonly Trial Tiny = new("steps-flash", "run.operations=120");

    private static readonly Lazy<Picture[]> Collections = new(() =>
        [
            .. CaseWalkthrough
                .Run(Tiny.Study)[0]
                .Steps.Select(step => step.Picture)
                .Where(picture => picture.Whole.Count > 0),
        ]
    );

    public override string Name => "flash";

    public override string Title => "Flash and its garbage";

    public override string ShortTitle => "Flash";

    public override IReadOnlyList<string> Introduction { get; } =
    [
        "A flash drive never overwrites a page. It fills one erase block after another, "
            + "and garbage collection copies the "
            + "live pages out of a block before it erases it. The fuller the drive, the more it has to copy.",
    ];

    public override IReadOnlyList<Control> Controls { get; } =
    [
        new("raw", "Flash in a drive that is sold as 1 TB", ["1.07TB", "1.12TB", "1.2TB", "1.28TB", "1.5TB"], "1.07TB"),
        new("pass", "Collection in the tiny drive", [.. Enumerable.Range(1, 12).Select(pass => $"{pass}")], "1"),
    ];

    public override IReadOnlyList<string> Commands(IReadOnlyDictionary<string, string> chosen) =>
        [
            new Trial("flash-fullness", $"devices.rawCapacity={chosen["raw"]}").Command("run"),
            Tiny.Command("run") + " --steps",
        ];

    public override IEnumerable<Document> Answers(
        IReadOnlyDictionary<string, string> chosen,
        CancellationToken cancellation
    )
    {
        Trial[] drives =
        [
            .. Rows.Select(rows => new Trial(
                "flash-fullness",
                $"devices.rawCapacity={chosen["raw"]}",
                $"data.rows={rows}"
            )),
        ];
        Picture pass = Collections.Value[int.Parse(chosen["pass"], CultureInfo.InvariantCulture) - 1];
        yield return Answer(drives, pass);
        foreach (Trial drive in drives.Where(one => one.Known is null))
        {
            drive.Run(cancellation);
            yield return Answer(drives, pass);
        }
    }

    private static double Fullness(Trial drive) =>
        (double)drive.Study.Cases[0].Spec.Data.Rows * Size.Page / drive.Study.Cases[0].Spec.Capacity;

    private static double ByFormula(Trial drive, double fullness) =>
        Explainer
            .Unmeasured(drive.Study.Cases[0], new Dictionary<string, double> { [Metric.Fullness.Name] = fullness })
            .Single(formula => formula.Topic == Formula.FlashAmp)
            .Value;

    private static double? Simulated(Trial drive, Metric metric) => drive.Known?.Results[0][metric];

    private static Document Answer(Trial[] drives, Picture pass)
    {
        Block[] blocks =
        [
            new Readout([
                (
                    "Bytes written for one, when full, by the formula",
                    Figure.Number(ByFormula(drives[^1], Fullness(drives[^1])))
                ),
                ("The same, simulated", Figure.Number(Simulated(drives[^1], Metric.FlashAmp))),
                ("Writes a second, half full", Figure.Number(Simulated(drives[0], Metric.Throughput))),
                ("Writes a second, full", Figure.Number(Simulated(drives[^1], Metric.Throughput))),
            ]),
            new Gallery([Amplification(drives)]),
            new Heading($"In a tiny drive, {pass.Event}"),
            new Paragraph(
                "Each box is an erase block of eight pages. A number is a live page, and a dot is a dead one."
            ),
            new Boxes([.. pass.Rows, .. pass.Whole]),
        ];
        IEnumerable<JsonObject> records = drives.Select(drive => new JsonObject
        {
            ["fullness"] = Fullness(drive),
            ["flashAmpByFormula"] = ByFormula(drive, Fullness(drive)),
            ["flashAmp"] = Simulated(drive, Metric.FlashAmp),
            ["throughput"] = Simulated(drive, Metric.Throughput),
        });
        return new Document(blocks, records);
    }

    private static Chart Amplification(Trial[] drives)
    {
        IEnumerable<double> shares = Enumerable.Range(5, 46).Select(step => step / 50.0);
        Curve[] curves =
        [
            new("Formula", [.. shares.Select(share => (share, (double?)ByFormula(drives[0], share)))]),
            new("Simulated", [.. drives.Select(drive => (Fullness(drive), Simulated(drive, Metric.FlashAmp)))])
            {
                IsScatter = true,
            },
        ];
        Axis across = Plot.Linear(AxisPosition.Bottom, "Fullness", new Dimension(MetricUnit.Share, ("%", 0.01)), 1.02);
        static Axis Up(double[] all) =>
            Plot.Linear(AxisPosition.Left, "Bytes written for one", Dimension.Ratio, Math.Max(9, 1.1 * all.Max()));
        return LineChart.Of("What a write costs the flash", across, Up, curves, Stroke.Lines)!;
    }
}
