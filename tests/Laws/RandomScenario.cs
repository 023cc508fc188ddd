using System.Text.Json.Nodes;

namespace IndexSim.Tests.Laws;

/// <summary>Draws a small, legal scenario of one case. A seed and a number always give the same one.</summary>
internal sealed class RandomScenario
{
    private static readonly Registry Types = new();

    private static readonly KeyPool DataKeys = new()
    {
        { "keySize", 4, 8, 100 },
        { "valueSize", 20, 400, 1000 },
        { "valueDistribution", "uniform", "log-normal" },
        { "loadOrder", "random", "random", "none" },
        { "compactAfterLoad", true },
        { "compressesTo", 0.1, 0.5 },
        { "otherData", "30%", "10MiB" },
        { "secondaryIndexes", new[] { new { keySize = 8 } }, new[] { new { keySize = 4 }, new { keySize = 16 } } },
    };

    private readonly Dice _dice;
    private readonly RandomWorkloads _workloads;
    private readonly int _scale;
    private readonly int _rows;
    private readonly JsonObject _workload;
    private readonly bool _isTimed;
    private readonly double? _rate;

    private RandomScenario(Dice dice)
    {
        _dice = dice;
        _workloads = new RandomWorkloads(dice, Types);
        _scale = dice.OneOf(1, 1, 1, 4, 16, 100);
        _isTimed = dice.Chance(0.8);
        _rate = _isTimed && dice.Chance(0.25) ? dice.OneOf(100, 3000, 50_000, 2e6) : null;
        _workload = dice.OneOf(_workloads.Mix, _workloads.Mix, _workloads.Transactions, _workloads.Benchmark)();
        _rows = IsMix ? dice.OneOf(1, 50, 2000, 5000, 10_000, 20_000) : dice.OneOf(1, 50, 2000, 5000);
    }

    private bool IsMix => _workload["mix"] is not null;

    public static string Draw(long seed, int number) =>
        new RandomScenario(new Dice(new RandomStream(seed, $"scenario {number}"))).Build().ToJsonString();

    private JsonObject Build()
    {
        bool hasPhases = _dice.Chance(0.3);
        bool fillsDevice = hasPhases && _dice.Chance(0.3);
        var hardware = new RandomHardware(_dice, Types);
        JsonObject run = hasPhases ? [] : Length();
        run["mode"] = _isTimed ? "timed" : "count";
        run["scale"] = _scale;
        var data = new JsonObject { ["rows"] = _rows * _scale };
        var scenario = new JsonObject
        {
            ["seed"] = _dice.Between(0, 1_000_000),
            ["data"] = IsMix ? _dice.Vary(data, DataKeys, most: 5) : data,
            ["workload"] = WithLoad(_workload),
            ["host"] = hardware.Host(_scale),
            ["engines"] = new RandomEngines(_dice, Types, _scale).Next(),
            ["devices"] = hardware.Device(mayBeNamed: !fillsDevice),
            ["run"] = run,
        };
        if (hasPhases)
        {
            scenario["phases"] = new JsonArray(Length(), LaterPhase(fillsDevice));
        }

        return scenario;
    }

    private JsonObject WithLoad(JsonObject workload)
    {
        workload["clients"] = _dice.OneOf(1, 2, 16, 64);
        if (_rate is not null)
        {
            workload["rate"] = _rate;

            // Writers ignore the rate, so a duration that suits a low rate would be millions of their puts.
            if (IsMix || (string?)workload["type"] == "dbbench-readwhilewriting")
            {
                workload["writers"] = 0;
            }
        }

        return workload;
    }

    private JsonObject LaterPhase(bool fillsDevice)
    {
        JsonObject phase = Length();
        phase["workload"] = WithLoad(IsMix ? _workloads.Mix() : []);
        if (fillsDevice)
        {
            phase["fillTo"] = _dice.OneOf(0.5, 0.9, 0.99);
        }

        return phase;
    }

    private JsonObject Length()
    {
        // One of these operations reads hundreds of rows, or all of them.
        string[] heavyWords = ["scan", "points", "inlist", "read-only", "read-write"];
        bool isHeavy = heavyWords.Any(((string?)_workload["type"] ?? "").Contains);
        int operations = _scale * (isHeavy ? _dice.OneOf(50, 200) : _dice.OneOf(1, 2000, 5000, 8000));
        JsonObject length = [];
        if (_rate is { } rate && _dice.Chance(0.5))
        {
            length["duration"] = $"{(long)Math.Ceiling(operations / rate * 1e6)}us";
        }
        else if (_isTimed && !isHeavy && _dice.Chance(0.1))
        {
            length["duration"] = $"{20 * _scale}ms";
        }
        else
        {
            length["operations"] = operations;
        }

        bool mayWarmItself = !isHeavy && _rows <= 5000;
        if (!mayWarmItself || _dice.Chance(0.5))
        {
            length["warmup"] = _scale * _dice.OneOf(0, isHeavy ? 20 : 2000);
        }

        return length;
    }
}
