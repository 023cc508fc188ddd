using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Reading;
using IndexSim.Workloads;

namespace IndexSim.Studies.Fitting;

/// <summary>
/// Everything that a fit moves for one shape, and the part of a scenario that a point of the search makes.
/// </summary>
internal sealed class ShapeUnknowns
{
    /// <summary>Assumed: no server's core is slower than this against the reference, or faster than the next.</summary>
    public const double LeastSpeed = 0.1;

    public const double MostSpeed = 4;

    // About what a log record takes besides the bytes that changed. With it, the log follows their logarithm evenly.
    private const double RecordBytes = 64;

    // A smaller share of ascending inserts is not worth a key in the scenario.
    private const double LeastAscending = 0.05;

    private readonly List<Unknown> _all = [];
    private readonly OpenValues _open;
    private readonly SkewUnknowns _skew;
    private readonly int? _bytesUpdated;
    private readonly int? _indexedUpdates;
    private readonly int? _ascendingInserts;
    private readonly int? _speed;

    /// <param name="shape">The shape.</param>
    /// <param name="open">What may be moved.</param>
    /// <param name="start">The figures before anything is.</param>
    public ShapeUnknowns(Shape shape, OpenValues open, Trial start)
    {
        Shape = shape;
        _open = open;
        _skew = new SkewUnknowns(shape, open, start.Targets, Add);
        bool Wants(params Influence[] any) => start.Targets.Any(target => any.Contains(target.Influence));

        if (open.Updated.Any(table => table.BytesUpdated is null) && open.MeanUpdated > 1 && Wants(Influence.Log))
        {
            double whole = Math.Log(RecordBytes + open.MeanUpdated);
            _bytesUpdated = Add(
                new Unknown(Math.Log(RecordBytes), whole, whole, Spread: 3, target => BytesSlope(target, start))
            );
        }

        // Skew only lowers the writes, so this is the one way to raise them.
        if (open.Updated.Any(MayChangeIndex) && start.IsTooLow(Influence.Writes))
        {
            _indexedUpdates = Add(new Unknown(0, 1, Usual: 0, Spread: 0.5, IndexedSlope));
        }

        // No skew lowers the cost of new entries at random places in an index.
        if (open.IndexedInserts.Count > 0 && Wants(Influence.Misses, Influence.Writes))
        {
            _ascendingInserts = Add(new Unknown(0, 1, Usual: 0, Spread: 0.15, target => -IndexedSlope(target)));
        }

        if (open.IsSpeedOpen && Wants(Influence.CpuTime, Influence.Latency, Influence.Throughput))
        {
            _speed = Add(new Unknown(Math.Log(LeastSpeed), Math.Log(MostSpeed), Usual: 0, Spread: 1, SpeedSlope));
        }
    }

    public Shape Shape { get; }

    public IReadOnlyList<Unknown> All => _all;

    /// <summary>An entry of the section <c>fitted</c>.</summary>
    public JsonObject At(double[] point)
    {
        var workload = new JsonObject();
        OrderedDictionary<string, JsonObject> tables = [];
        foreach ((string? table, JsonObject keys) in _skew.At(point))
        {
            if (table is null)
            {
                workload = keys;
            }
            else
            {
                tables[table] = keys;
            }
        }

        foreach (
            (string table, string key, JsonNode value) in _open
                .Updated.SelectMany(table => OfUpdates(table, point))
                .Concat(OfInserts(point))
        )
        {
            tables.TryAdd(table, []);
            tables[table][key] = value;
        }

        if (tables.Count > 0)
        {
            workload["tables"] = new JsonArray([.. tables.Select(table => Named(table.Key, table.Value))]);
        }

        var part = new JsonObject { ["shape"] = Shape.Name, ["workload"] = workload };
        if (_speed is { } speed)
        {
            part["host"] = new JsonObject
            {
                ["cpu"] = new JsonObject { ["speed"] = Figures.Round(Math.Exp(point[speed])) },
            };
        }

        return part;
    }

    private static JsonObject Named(string name, JsonObject keys)
    {
        keys.Insert(0, "name", name);
        return keys;
    }

    private static bool MayChangeIndex(TableSettings table) => table is { Indexes.Count: > 0, IndexedUpdates: null };

    // The slopes are only first guesses, which the search corrects. None of them reaches a result.
    private static double IndexedSlope(Target target) =>
        target.Influence switch
        {
            Influence.Writes => 0.6,
            Influence.Log => 0.1,
            Influence.Misses when target.Table is null => 0.2,
            _ => 0,
        };

    private static double SpeedSlope(Target target) =>
        target.Influence switch
        {
            Influence.CpuTime => -1,
            Influence.Latency => -0.3,
            Influence.Throughput => 0.5,
            _ => 0,
        };

    private double BytesSlope(Target target, Trial start)
    {
        double logged = _open.UpdatesPerOperation * _open.MeanUpdated;
        Metric log = Metric.WrittenPerOp[Names.Camel(nameof(Cause.Wal))];
        return target.Influence switch
        {
            Influence.Log => Math.Min(0.8, logged / (start.Result[log] ?? logged)),
            Influence.Writes => Math.Min(0.8, logged / (start.Result[Metric.BytesWrittenPerOp] ?? logged)),
            _ => 0,
        };
    }

    private IEnumerable<(string Table, string Key, JsonNode Value)> OfUpdates(TableSettings table, double[] point)
    {
        if (_bytesUpdated is { } bytes && table.BytesUpdated is null)
        {
            // Every table changes the same share of its row.
            double changed = (Math.Exp(point[bytes]) - RecordBytes) / _open.MeanUpdated * _open.ValueSizeOf(table);
            yield return (table.Name, "bytesUpdated", (int)Math.Max(1, Math.Round(changed)));
        }

        if (_indexedUpdates is { } share && MayChangeIndex(table))
        {
            yield return (table.Name, "indexedUpdates", Math.Round(point[share], 3));
        }
    }

    private IEnumerable<(string Table, string Key, JsonNode Value)> OfInserts(double[] point)
    {
        double share = _ascendingInserts is { } place ? Math.Round(point[place], 2) : 0;
        return share < LeastAscending
            ? []
            : _open.IndexedInserts.Select(table => (table.Name, "ascendingInserts", (JsonNode)share));
    }

    private int Add(Unknown unknown)
    {
        _all.Add(unknown);
        return _all.Count - 1;
    }
}
