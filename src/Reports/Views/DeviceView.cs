using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Devices;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>A device model beside its datasheet.</summary>
public static class DeviceView
{
    private static readonly Metric[] ByDepth = [Metric.Throughput, Metric.LatencyMean, Metric.LatencyP99];
    private static readonly Metric[] ByFullness = [Metric.FlashAmp, Metric.Throughput];

    public static Document Of(DeviceReport report)
    {
        (string Caption, Sheet Table)[] parts =
        [
            ("The datasheet's tests", RatingsTable(report)),
            ("Random 4 KiB reads against queue depth", DepthsTable(report)),
            ("Steady random 4 KiB writes against fullness", FullnessTable(report)),
        ];
        List<Block> blocks = [new Heading($"{report.Device.Name}, {Figure.Number(report.Capacity / 1e9)} GB")];
        foreach ((string caption, Sheet table) in parts.Where(part => part.Table.Rows.Count > 0))
        {
            blocks.Add(new Heading(caption));
            blocks.Add(table);
        }

        return new Document(
            blocks,
            () => Json(report),
            () => [.. RatingRecords(report), .. DepthRecords(report), .. FullnessRecords(report)]
        );
    }

    private static Sheet RatingsTable(DeviceReport report) =>
        Columns.Table(
            report.Ratings,
            new("test", test => Name(test.Rating)),
            new(">datasheet", test => Text(test.Rating, test.Rating.Value)),
            new(">model", test => Text(test.Rating, test.Simulated)),
            new(">error", test => Figure.Error((test.Simulated / test.Rating.Value) - 1))
        );

    private static Sheet DepthsTable(DeviceReport report) =>
        Columns.Table(
            report.Depths,
            new(">depth", test => $"{test.Depth}"),
            new(">reads/s", test => test.Result.Text(Metric.Throughput)),
            new(">mean", test => test.Result.Text(Metric.LatencyMean)),
            new(">p99", test => test.Result.Text(Metric.LatencyP99))
        );

    private static Sheet FullnessTable(DeviceReport report) =>
        Columns.Table(
            report.Fullness,
            new(">full", test => Figure.Percent(test.Fullness)),
            new(">flash-amp", test => Figure.Number(test.Result[Metric.FlashAmp])),
            new(">writes/s", test => test.Result.Text(Metric.Throughput))
        );

    private static JsonObject Json(DeviceReport report) =>
        new()
        {
            ["device"] = report.Device.Name,
            ["capacity"] = report.Capacity,
            ["datasheet"] = new JsonArray([.. RatingRecords(report)]),
            ["depths"] = new JsonArray([.. DepthRecords(report)]),
            ["fullness"] = new JsonArray([.. FullnessRecords(report)]),
        };

    private static IEnumerable<JsonObject> RatingRecords(DeviceReport report) =>
        report.Ratings.Select(test => new JsonObject
        {
            ["test"] = Name(test.Rating),
            ["rated"] = test.Rating.Value,
            ["simulated"] = test.Simulated,
        });

    private static IEnumerable<JsonObject> DepthRecords(DeviceReport report) =>
        report.Depths.Select(test => Record("depth", test.Depth, test.Result, ByDepth));

    private static IEnumerable<JsonObject> FullnessRecords(DeviceReport report) =>
        report.Fullness.Select(test => Record("fullness", test.Fullness, test.Result, ByFullness));

    private static JsonObject Record(string key, double value, CaseResult result, Metric[] metrics)
    {
        var record = new JsonObject { [key] = value };
        foreach (Metric metric in metrics)
        {
            record[metric.Name] = result[metric];
        }

        return record;
    }

    private static string Name(Rating rating)
    {
        string order = rating.Measure == Measure.Bandwidth ? "sequential" : "random";
        string name = $"{order} {Names.Dashed(rating.Kind)}, depth {rating.Depth}";
        if (rating.Kind == IoKind.Read || rating.Measure == Measure.Latency)
        {
            return name;
        }

        return rating.IsBurst ? $"{name}, burst" : $"{name}, steady";
    }

    private static string Text(Rating rating, double? value) =>
        rating.Measure switch
        {
            _ when value is null => Figure.Absent,
            Measure.Latency => Figure.Time(value),
            Measure.Iops => $"{Figure.Number(value)} IOPS",
            _ => $"{Figure.Number(value / Size.MB)} MB/s",
        };
}
