using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Devices;

namespace IndexSim.Studies;

/// <summary>
/// What a device model did in a datasheet's tests, at a range of queue depths, and at a range of fullness.
/// </summary>
public sealed record DeviceReport(
    Named<DeviceSettings> Device,
    long Capacity,
    IReadOnlyList<(Rating Rating, double? Simulated)> Ratings,
    IReadOnlyList<(int Depth, CaseResult Result)> Depths,
    IReadOnlyList<(double Fullness, CaseResult Result)> Fullness
);

/// <summary>Tests a device as fio would, with the raw engine.</summary>
public sealed class DeviceBench
{
    private const int LargeRequest = 128 * Size.KiB;

    // A full drive is tested as a miniature of this many pages.
    private const int Pages = 1 << 18;

    private static readonly int[] Depths = [1, 4, 16, 32, 128, 256];
    private static readonly double[] Shares = [0.5, 0.7, 0.8, 0.9, 1];

    private readonly Named<DeviceSettings> _device;
    private readonly JsonNode _json;
    private readonly Registry _registry;
    private readonly long _capacity;
    private readonly long _scale;

    /// <summary>
    /// Tests a study's first device, or one member of it. One with no stated capacity is tested at a terabyte.
    /// </summary>
    public DeviceBench(Study study, Registry registry)
    {
        _device = study.Scenario.Devices[0];
        _registry = registry;
        _json = study.Resolved()["devices"]![0]!;
        _capacity = _device.Settings.StatedCapacity() ?? 1_000_000_000_000;
        _json["capacity"] = _capacity;
        _json["count"] = 1;
        _json.AsObject().Remove("raid");
        _scale = Math.Max(1, Math.Min(_capacity / Size.Page / Pages, _device.Settings.MaxScale(_capacity)));
    }

    public DeviceReport Run(int jobs, bool ratingsOnly = false, CancellationToken cancellation = default)
    {
        Rating[] ratings = [.. (_device.Settings as IRated)?.Ratings() ?? []];
        int[] depths = ratingsOnly ? [] : Depths;
        double[] shares = !ratingsOnly && _device.Settings is FlashSettings { Media: FlashMedia.Nand } ? Shares : [];
        Study[] tests =
        [
            .. ratings.Select(rating => Test(rating, 1)),
            .. depths.Select(depth => Test(new Rating(IoKind.Read, Measure.Iops, depth, null), 1)),
            .. shares.Select(share => Test(new Rating(IoKind.Write, Measure.Iops, 32, null), share)),
        ];
        CaseResult[] results = [.. Study.RunAll(tests, jobs, null, cancellation).Select(study => study.Results[0])];
        return new DeviceReport(
            _device,
            _capacity,
            [.. ratings.Zip(results, (rating, result) => (rating, Figure(rating, result)))],
            [.. depths.Zip(results.Skip(ratings.Length))],
            [.. shares.Zip(results.Skip(ratings.Length + depths.Length))]
        );
    }

    private static double? Figure(Rating rating, CaseResult result) =>
        rating.Measure == Measure.Latency
            ? result["latencyMean"]
            : result["throughput"] * (rating.Measure == Measure.Iops ? 1 : LargeRequest);

    // A burst runs at full size on the first gigabyte of an empty drive. A steady write test first rewrites the drive
    // twice.
    private Study Test(Rating rating, double fullness)
    {
        bool isSequential = rating.Measure == Measure.Bandwidth;
        bool writes = rating.Kind == IoKind.Write;
        int size = isSequential ? LargeRequest : Size.Page;
        long scale = rating.IsBurst ? 1 : _scale;
        long rows = (long)((rating.IsBurst ? Math.Min(Size.GiB, _capacity / 4) : _capacity * fullness) / size);
        long unit = Math.Max(size, (_device.Settings as FlashSettings)?.IndirectionUnit ?? 0);
        long driveWrite = _device.Settings is FlashSettings && writes && !rating.IsBurst ? _capacity / unit : 0;
        long operations = Math.Max(driveWrite / 2, scale * (isSequential ? 4000 : 10_000 + (100 * rating.Depth)));
        var scenario = new JsonObject
        {
            ["data"] = new JsonObject
            {
                ["rows"] = rows,
                ["keySize"] = 1,
                ["valueSize"] = size,
                ["loadOrder"] = "sequential",
            },
            ["workload"] = new JsonObject
            {
                ["mix"] = new JsonObject { [writes ? "put" : "get"] = 1 },
                ["distribution"] = isSequential ? "sequential" : "uniform",
                ["clients"] = rating.Depth,
            },
            ["engines"] = "raw",
            ["devices"] = _json.DeepClone(),
            ["run"] = new JsonObject
            {
                ["scale"] = scale,
                ["warmup"] = Math.Max(2 * driveWrite, operations / 4),
                ["operations"] = operations,
            },
        };
        return Study.Parse(scenario.ToJsonString(), _device.Name, registry: _registry);
    }
}
