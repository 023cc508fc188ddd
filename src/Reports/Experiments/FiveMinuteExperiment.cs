using System.Collections.Concurrent;
using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using OxyPlot.Axes;

namespace IndexSim.Reports.Experiments;

internal sealed class FiveMinuteExperiment : Experiment
{
    // No price changes what a cache misses, so each page size is simulated once.
    private readonly ConcurrentDictionary<string, CacheSweep> _sweeps = [];

    public override string Name => "five-minute";

    public override string Title => "The five-minute rule";

    public override string ShortTitle => "Five minutes";

    public override IReadOnlyList<string> Introduction { get; } =
    [
        "A larger cache costs more in RAM, and saves reads, which cost a share of the drive's price. "
            + "Move the prices, and "
            + "see where the total is least. The database has 64 GiB, and is read 40,000 times a second.",
    ];

    public override IReadOnlyList<Control> Controls { get; } =
    [
        new("ram", "Price of a GiB of RAM", ["1", "2", "5", "10", "20", "50"], "5"),
        new("device", "Price of the drive", ["50", "100", "200", "400", "800", "1600"], "400"),
        new("iops", "The drive's IOPS", ["200", "1k", "10k", "30k", "75k", "200k", "500k", "1M"], "75k"),
        new("page", "Page size", ["4KiB", "8KiB", "16KiB"], "4KiB"),
    ];

    public override IReadOnlyList<string> Commands(IReadOnlyDictionary<string, string> chosen) =>
        [
            $"{Scenario(chosen).Command("five-minute")} --ram-price {chosen["ram"]} --device-price "
                + $"{chosen["device"]} --iops {chosen["iops"]}",
            "indexsim five-minute --eras",
        ];

    public override IEnumerable<Document> Answers(
        IReadOnlyDictionary<string, string> chosen,
        CancellationToken cancellation
    )
    {
        double Read(string key, Unit unit) => Quantity.Read(chosen[key], unit);
        var rule = new BreakEven(
            (long)Read("page", Unit.Bytes),
            Read("iops", Unit.Count),
            Read("device", Unit.Number),
            Read("ram", Unit.Number)
        );
        yield return Answer(rule, _sweeps.GetValueOrDefault(chosen["page"])?.PriceSoFar(rule) ?? []);

        // Every visitor shares it, so it is not given up when one of them moves on.
        CacheSweep sweep = _sweeps.GetOrAdd(chosen["page"], _ =>
        {
            Study study = Scenario(chosen).Study;
            return new CacheSweep(study, study.Cases[0], new RunOptions { Jobs = Environment.ProcessorCount });
        });
        yield return Answer(rule, sweep.PriceSoFar(rule));
        yield return Answer(rule, sweep.Price(rule));
    }

    private static Trial Scenario(IReadOnlyDictionary<string, string> chosen) =>
        new("cache-or-disk", $"engines.pageSize={chosen["page"]}");

    private static Document Answer(BreakEven rule, IReadOnlyList<CachePoint> points)
    {
        CachePoint? cheapest = points.MinBy(point => point.Cost);
        Sheet table = Columns.Table(
            points,
            new(">cache", point => Figure.Bytes(point.Cache)),
            new(">reads a second", point => Figure.Number(point.Reads)),
            new(">RAM cost", point => Figure.Number(point.RamCost)),
            new(">IO cost", point => Figure.Number(point.IoCost)),
            new(">total", point => Figure.Number(point.Cost)),
            new(">coldest page is wanted every", point => Figure.Time(point.ColdestInterval))
        );
        Block?[] blocks =
        [
            new Readout([
                ("Break-even interval, by the formula", Figure.Time(rule.Seconds)),
                ("Cheapest cache, simulated", Figure.Bytes(cheapest?.Cache)),
                ("Its coldest pages are wanted every", Figure.Time(cheapest?.ColdestInterval)),
            ]),
            new Gallery([.. new[] { Costs(points, cheapest), Decades() }.OfType<Chart>()]),
            points.Count > 0 ? table : null,
        ];
        IEnumerable<JsonObject> records = points.Select(point => new JsonObject
        {
            ["cache"] = point.Cache,
            ["reads"] = point.Reads,
            ["ramCost"] = point.RamCost,
            ["ioCost"] = point.IoCost,
            ["cost"] = point.Cost,
            ["coldestInterval"] = point.ColdestInterval,
        });
        return new Document([.. blocks.OfType<Block>()], records);
    }

    private static Chart? Costs(IReadOnlyList<CachePoint> points, CachePoint? cheapest)
    {
        if (cheapest is null)
        {
            return null;
        }

        // Far above the least, a curve would only squeeze the part that matters.
        double top = 3 * cheapest.Cost;
        Curve Of(string name, Func<CachePoint, double> cost) =>
            new(
                name,
                [.. points.Select(point => ((double)point.Cache, cost(point) <= top ? cost(point) : (double?)null))]
            );
        Curve[] curves =
        [
            Of("Total", point => point.Cost),
            Of("RAM", point => point.RamCost),
            Of("Reads", point => point.IoCost),
            new("Least", [(cheapest.Cache, cheapest.Cost)]) { IsHighlight = true },
        ];
        Axis across = Plot.Log(AxisPosition.Bottom, "Cache", Dimension.Bytes, 1.3 * points[0].Cache, points[^1].Cache);
        Axis Up(double[] _) => Plot.Linear(AxisPosition.Left, "Cost", Dimension.Count("money"), top);
        return LineChart.Of("What each size of cache costs", across, Up, curves, Stroke.LinesAndMarkers);
    }

    private static Chart? Decades()
    {
        Curve[] curves =
        [
            .. Era.All.GroupBy(
                era => era.Kind,
                (kind, eras) =>
                    new Curve(kind, [.. eras.Select(era => ((double)era.Year, (double?)era.Rule.Seconds / 60))])
            ),
        ];
        var years = new LinearAxis
        {
            Minimum = 1985,
            Maximum = 2020,
            MajorStep = 5,
            LabelFormatter = year => year.ToString("0", CultureInfo.InvariantCulture),
        };
        static Axis Up(double[] all) =>
            Plot.Log(AxisPosition.Left, "Interval", Dimension.Count("minutes"), all.Min(), all.Max());
        return LineChart.Of(
            "The interval through the decades",
            Plot.Styled(years, AxisPosition.Bottom, "Year"),
            Up,
            curves,
            Stroke.LinesAndMarkers
        );
    }
}
