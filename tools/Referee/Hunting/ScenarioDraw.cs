using System.Text.Json.Nodes;

namespace IndexSim.Referee.Hunting;

/// <summary>
/// The part of a random scenario that is alike for every engine: its rows, indexes, mix and skew. The engine then
/// chooses the sizes that suit it, and its options.
/// </summary>
internal sealed class ScenarioDraw
{
    private static readonly (string Kind, double Share)[][] Mixes =
    [
        [("get", 1)],
        [("put", 1)],
        [("update", 1)],
        [("insert", 1)],
        [("get", 0.5), ("update", 0.5)],
        [("get", 0.8), ("put", 0.2)],
        [("get", 0.5), ("insert", 0.5)],
        [("put", 0.7), ("delete", 0.3)],
        [("get", 0.3), ("getAbsent", 0.3), ("put", 0.4)],
        [("scan", 0.3), ("update", 0.7)],
        [("get", 0.3), ("update", 0.3), ("insert", 0.2), ("delete", 0.2)],
    ];

    private readonly Dice _dice;

    /// <param name="dice">The source of every choice.</param>
    /// <param name="keySizes">The sizes that a primary key may have.</param>
    /// <param name="largestValue">Values are from 30 B to this size.</param>
    public ScenarioDraw(Dice dice, IReadOnlyList<int> keySizes, int largestValue)
    {
        _dice = dice;
        KeySize = dice.OneOf(keySizes);
        int[] fields = [.. Enumerable.Range(0, dice.OneOf(0, 0, 0, 1, 2, 3)).Select(_ => dice.OneOf(8, 8, 16, 32))];
        ValueSize = Math.Max((int)dice.Spread(30, largestValue), fields.Sum() + 8);
        Indexes = fields.Length;
        Data["keySize"] = KeySize;
        Data["valueSize"] = ValueSize;
        Data["loadOrder"] = dice.OneOf("sequential", "random");
        if (Indexes > 0)
        {
            Data["secondaryIndexes"] = new JsonArray([.. fields.Select(size => new JsonObject { ["keySize"] = size })]);
        }

        if (dice.Chance(0.15))
        {
            Data["valueDistribution"] = "uniform";
        }

        DrawMix();
        DrawSkew();
    }

    public int KeySize { get; }

    public int ValueSize { get; }

    public int RowSize => KeySize + ValueSize;

    /// <summary>How many secondary indexes there are.</summary>
    public int Indexes { get; }

    /// <summary>The share of operations that write.</summary>
    public double WriteShare { get; private set; }

    public JsonObject Data { get; } = [];

    public JsonObject Workload { get; } = [];

    /// <summary>The engine's options, in its own vocabulary.</summary>
    public JsonObject Options { get; } = [];

    /// <summary>Gives an option one of these values in this share of the scenarios, and else leaves it out.</summary>
    public void Sometimes(double share, string option, params JsonNode[] values)
    {
        if (_dice.Chance(share))
        {
            Options[option] = _dice.OneOf(values);
        }
    }

    public JsonObject Finish(string preset, long rows, long cacheBytes, long warmup, long operations)
    {
        Data.Insert(0, "rows", rows);
        return new JsonObject
        {
            ["data"] = Data,
            ["workload"] = Workload,
            ["host"] = new JsonObject { ["cache"] = cacheBytes },
            ["engines"] = new JsonArray(new JsonObject { ["type"] = preset, ["options"] = Options }),
            ["devices"] = new JsonArray("nvme-ssd"),
            ["run"] = new JsonObject
            {
                ["mode"] = "count",
                ["scale"] = 1,
                ["warmup"] = warmup,
                ["operations"] = operations,
            },
        };
    }

    private void DrawMix()
    {
        JsonObject mix = [];
        foreach ((string kind, double share) in _dice.OneOf(Mixes))
        {
            mix[kind] = share;
            WriteShare += kind is "get" or "getAbsent" or "scan" ? 0 : share;
        }

        Workload["mix"] = mix;
        Workload["clients"] = 1;
        if (mix.ContainsKey("scan"))
        {
            Workload["scanLength"] = _dice.OneOf(5, 20, 100);
        }

        if (WriteShare > 0 && _dice.Chance(0.4))
        {
            Workload["rowsPerTransaction"] = _dice.OneOf(10, 100);
        }
    }

    private void DrawSkew()
    {
        string distribution = _dice.OneOf("uniform", "uniform", "zipfian", "zipfian", "latest", "hotspot");
        Workload["distribution"] = distribution;
        if (distribution is "zipfian" or "latest")
        {
            Workload["theta"] = _dice.OneOf(0.6, 0.8, 0.99);
        }
    }
}
