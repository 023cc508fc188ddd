using System.Text.Json.Nodes;
using IndexSim.Workloads;

namespace IndexSim.Tests.Laws;

/// <summary>Draws mixes, transactions and named benchmarks.</summary>
internal sealed class RandomWorkloads(Dice dice, Registry registry)
{
    private static readonly string[] Calls =
    [
        "get",
        "getAbsent",
        "put",
        "update",
        "readModifyWrite",
        "insert",
        "delete",
    ];

    private static readonly KeyPool MixKeys = new()
    {
        { "theta", 0, 0.5, 1, 1.5 },
        { "hotRows", 0.001, 0.5 },
        { "scanLength", 0, 1, 30 },
        { "scanLengths", "uniform", "pareto" },
        { "rowsPerPrefix", 1, 10 },
        { "rowsPerTransaction", 3, 100 },
        { "writers", 1, 2 },
        { "writeSizes", new { pareto = true } },
    };

    private static readonly KeyPool IndexKeys = new()
    {
        { "keySize", 4, 20 },
        { "values", 1, 10, 1000 },
        { "coveredSize", 16 },
    };

    private static readonly KeyPool StatementKeys = new()
    {
        { "times", 2, 3 },
        { "rows", "same", "first", "middle", "onward" },
    };

    public JsonObject Mix()
    {
        JsonObject mix = [];
        foreach (string call in dice.Several(dice.Chance(0.5) ? Calls.Append("scan") : Calls, dice.Between(1, 4)))
        {
            mix[call] = dice.OneOf(1, 1, 5, 20);
        }

        return dice.Vary(new JsonObject { ["mix"] = mix, ["distribution"] = AnyDistribution() }, MixKeys, most: 3);
    }

    public JsonObject Transactions()
    {
        JsonObject[] tables = [.. Enumerable.Range(0, dice.Between(1, 3)).Select(Table)];
        JsonObject Transaction(int number) =>
            new()
            {
                ["name"] = $"x{number}",
                ["weight"] = dice.Between(1, 5),
                ["statements"] = Listed(dice.Between(1, 3), _ => Statement(dice.OneOf(tables))),
            };
        return new JsonObject
        {
            ["type"] = "transactions",
            ["distribution"] = AnyDistribution(),
            ["copies"] = dice.OneOf(1, 1, 2, 3),
            ["transactions"] = Listed(dice.Between(1, 3), Transaction),
            ["tables"] = new JsonArray(tables),
        };
    }

    public JsonObject Benchmark()
    {
        static bool IsBenchmark(Component one) =>
            one.Kind == ComponentKind.Workload && one.Name is not ("mix" or "transactions" or "trace");
        return new JsonObject { ["type"] = dice.OneOf([.. registry.Components.Where(IsBenchmark)]).Name };
    }

    private static JsonArray Listed(int count, Func<int, JsonObject> item) =>
        new([.. Enumerable.Range(0, count).Select(item)]);

    private string AnyDistribution() => Names.Dashed(dice.OneOf(Enum.GetValues<Distribution>()));

    private JsonObject Table(int number)
    {
        JsonObject Index(int index) => dice.Vary(new JsonObject { ["name"] = $"i{index}" }, IndexKeys, most: 3);
        return new JsonObject
        {
            ["name"] = $"t{number}",
            ["rows"] = dice.OneOf(0.01, 0.3, 1),
            ["keySize"] = dice.OneOf(4, 16),
            ["valueSize"] = dice.OneOf(80, 300),
            ["indexes"] = Listed(dice.Between(0, 2), Index),
        };
    }

    private JsonObject Statement(JsonObject table)
    {
        string verb = dice.OneOf("get", "scan", "update", "insert", "delete", "replace");
        var statement = new JsonObject { ["do"] = verb, ["table"] = (string?)table["name"] };
        int indexes = table["indexes"]!.AsArray().Count;
        if (indexes > 0 && verb is "get" or "scan" or "update" && dice.Chance(0.6))
        {
            statement["index"] = $"i{dice.Between(0, indexes - 1)}";
        }

        if (verb == "scan")
        {
            statement["length"] = dice.OneOf(1, 20);
        }

        return dice.Vary(statement, StatementKeys, most: 1);
    }
}
