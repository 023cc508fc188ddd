using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>A device model beside its datasheet.</summary>
internal static class DeviceView
{
    public static Document Of(DeviceReport report)
    {
        Sheet[] sheets =
        [
            new(
                ["test", ">datasheet", ">model", ">error"],
                [
                    .. report.Ratings.Select(test =>
                        (IReadOnlyList<string>)
                            [
                                Name(test.Rating),
                                Text(test.Rating, test.Rating.Value),
                                Text(test.Rating, test.Simulated),
                                Figure.Error((test.Simulated / test.Rating.Value) - 1),
                            ]
                    ),
                ]
            ),
            new(
                [">depth", ">reads/s", ">mean", ">p99"],
                [
                    .. report.Depths.Select(test =>
                        (IReadOnlyList<string>)
                            [
                                $"{test.Depth}",
                                Figure.Number(test.Result["throughput"]),
                                Figure.Time(test.Result["latencyMean"]),
                                Figure.Time(test.Result["latencyP99"]),
                            ]
                    ),
                ]
            ),
            new(
                [">full", ">flash-amp", ">writes/s"],
                [
                    .. report.Fullness.Select(test =>
                        (IReadOnlyList<string>)
                            [
                                Figure.Percent(test.Fullness),
                                Figure.Number(test.Result["flashAmp"]),
                                Figure.Number(test.Result["throughput"]),
                            ]
                    ),
                ]
            ),
        ];
        string[] captions =
        [
            "The datasheet's tests",
            "Random 4 KiB reads against queue depth",
            "Steady random 4 KiB writes against fullness",
        ];
        JsonObject Json() =>
            new()
            {
                ["device"] = report.Device.Name,
                ["capacity"] = report.Capacity,
                ["datasheet"] = new JsonArray([
                    .. report.Ratings.Select(test => new JsonObject
                    {
                        ["test"] = Name(test.Rating),
                        ["rated"] = test.Rating.Value,
                        ["simulated"] = test.Simulated,
                    }),
                ]),
                ["depths"] = new JsonArray([
                    .. report.Depths.Select(test =>
                        Record("depth", test.Depth, test.Result, "throughput", "latencyMean", "latencyP99")
                    ),
                ]),
                ["fullness"] = new JsonArray([
                    .. report.Fullness.Select(test =>
                        Record("fullness", test.Fullness, test.Result, "flashAmp", "throughput")
                    ),
                ]),
            };
        return new Document(
            [
                new Heading($"{report.Device.Name}, {Figure.Number(report.Capacity / 1e9)} GB"),
                .. sheets
                    .Zip(captions)
                    .Where(part => part.First.Rows.Count > 0)
                    .SelectMany(part => new Block[] { new Heading(part.Second), part.First }),
            ],
            Json,
            () =>
                Json().Select(part => part.Value).OfType<JsonArray>().SelectMany(records => records).Cast<JsonObject>()
        );
    }

    private static JsonObject Record(string key, double value, CaseResult result, params string[] metrics) =>
        new([new(key, value), .. metrics.Select(metric => KeyValuePair.Create(metric, (JsonNode?)result[metric]))]);

    private static string Name(Rating rating) =>
        $"{(rating.Measure == Measure.Bandwidth ? "sequential" : "random")} {Names.Dashed(rating.Kind)}, "
        + $"depth {rating.Depth}"
        + (
            rating.Kind == IoKind.Read || rating.Measure == Measure.Latency ? ""
            : rating.IsBurst ? ", burst"
            : ", steady"
        );

    private static string Text(Rating rating, double? value) =>
        value is null
            ? "-"
            : rating.Measure switch
            {
                Measure.Latency => Figure.Time(value),
                Measure.Iops => $"{Figure.Number(value)} IOPS",
                _ => $"{Figure.Number(value / Size.MB)} MB/s",
            };
}
