using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Devices;

namespace IndexSim.Studies;

/// <summary>Tests a device as fio would, with the raw engine.</summary>
public sealed class DeviceBench
{
    // Datasheets state sequential rates for requests of this size.
    private const int LargeRequest = 128 * Size.KiB;

    // The usual size of a drive whose datasheet is quoted.
    private const long UsualCapacity = 1_000_000_000_000;

    // The queue depth of a steady write test, as on a SATA drive's datasheet.
    private const int WriteDepth = 32;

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
        _capacity = _device.Settings.StatedCapacity() ?? UsualCapacity;
        _json["capacity"] = _capacity;
        _json["count"] = 1;
        _json.AsObject().Remove("raid");
        _scale = Math.Max(1, Math.Min(_capacity / Size.Page / Pages, _device.Settings.MaxScale(_capacity)));
    }

    /// <summary>A study of the raw engine on one device, which is given by its name or its file.</summary>
    /// <param name="nameOrFile">The device.</param>
    /// <param name="source">What messages call the study.</param>
    /// <param name="overrides">Values to set, each written <c>path=value</c>.</param>
    /// <param name="registry">The types that it may use.</param>
    /// <exception cref="InputException">The device or an override cannot be used.</exception>
    public static Study StudyOf(string nameOrFile, string source, IEnumerable<string> overrides, Registry registry)
    {
        var scenario = new JsonObject { ["engines"] = "raw", ["devices"] = nameOrFile };
        return Study.Parse(scenario.ToJsonString(), source, overrides, registry);
    }

    /// <summary>The case of a <see cref="StudyOf"/>. A device with no stated capacity is given a terabyte.</summary>
    public static Host.CaseSpec SpecOf(Study study)
    {
        Host.CaseSpec spec = study.Cases[0].Spec;
        return spec.Device.StatedCapacity() is null ? spec with { Capacity = UsualCapacity } : spec;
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
            .. shares.Select(share => Test(new Rating(IoKind.Write, Measure.Iops, WriteDepth, null), share)),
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
        rating.Measure switch
        {
            Measure.Latency => result[Metric.LatencyMean],
            Measure.Iops => result[Metric.Throughput],
            _ => result[Metric.Throughput] * LargeRequest,
        };

    // A burst runs at full size on the first gigabyte of an empty drive. A steady write test first rewrites the drive
    // twice.
    private Study Test(Rating rating, double fullness)
    {
        bool isSequential = rating.Measure == Measure.Bandwidth;
        bool writes = rating.Kind == IoKind.Write;
        int size = isSequential ? LargeRequest : Size.Page;
        long scale = rating.IsBurst ? 1 : _scale;
        double bytes = rating.IsBurst ? Math.Min(Size.GiB, _capacity / 4) : _capacity * fullness;
        long rows = (long)(bytes / size);
        long unit = Math.Max(size, (_device.Settings as FlashSettings)?.IndirectionUnit ?? 0);
        long driveWrite = _device.Settings is FlashSettings && writes && !rating.IsBurst ? _capacity / unit : 0;
        int simulatedRequests = isSequential ? 4000 : 10_000 + (100 * rating.Depth);
        long operations = Math.Max(driveWrite / 2, scale * simulatedRequests);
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
