using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Referee.Timing;
using IndexSim.Studies;

namespace IndexSim.Referee.Hunting;

/// <summary>
/// The part of a random timed scenario that is alike for every engine: its clients, its emulated device and its phases.
/// </summary>
/// <param name="dice">The source of every choice.</param>
/// <param name="processor">This machine's, as last measured.</param>
internal sealed class TimedDraw(Dice dice, Calibration processor)
{
    public Dice Dice => dice;

    /// <summary>Whether the device has no delay, so that the run is bound by the processor.</summary>
    public bool IsInMemory { get; } = dice.Chance(0.2);

    /// <summary>The cache for so many bytes of rows.</summary>
    public long Cache(long bytes) =>
        Size.RoundUp((long)(bytes * (IsInMemory ? dice.OneOf(0.3, 4) : dice.Spread(0.1, 0.6))), Size.MiB);

    /// <summary>Makes a scenario that plays so many operations untimed, warms up and is measured.</summary>
    public JsonObject Finish(ScenarioDraw draw, string preset, long rows, long cacheBytes, long preparation = 0)
    {
        JsonObject scenario = draw.Finish(preset, rows, cacheBytes, warmup: 0, operations: 0);

        // The cores limit a server only while it has enough clients to keep them from falling asleep.
        draw.Workload["clients"] = IsInMemory
            ? dice.OneOf(4, 8) * Environment.ProcessorCount
            : dice.OneOf(1, 2, 4, 8, 16, 32);

        // Transactions that span operations could deadlock in a real server.
        draw.Workload.Remove("rowsPerTransaction");
        scenario["host"]!["cores"] = Environment.ProcessorCount;
        scenario["host"]!["cpu"] = processor.ToSettings();
        scenario["devices"] = new JsonArray(Device());
        scenario["run"] = new JsonObject
        {
            ["mode"] = "timed",
            ["scale"] = 1,
            ["warmup"] = 0,
        };

        if (IsInMemory)
        {
            scenario["host"]!["memory"] = "8GiB";
        }

        scenario["phases"] = new JsonArray([.. Phases(preparation)]);
        if (!IsInMemory && dice.Chance(0.2))
        {
            draw.Workload["clients"] = 32;
            draw.Workload["rate"] = Math.Ceiling(dice.Spread(0.2, 0.7) * MostThroughput(scenario));
        }

        return scenario;
    }

    private static double MostThroughput(JsonObject scenario) =>
        Study.Parse(scenario.ToJsonString(), "draw").Run().Results[^1][Metric.Throughput] ?? 1;

    private IEnumerable<JsonObject> Phases(long preparation)
    {
        if (preparation > 0)
        {
            // The real engine finishes its background work after each of these, so the model is given time to.
            var unhurried = new JsonObject { ["clients"] = 16, ["rate"] = 100 };
            yield return new()
            {
                ["name"] = "prepare",
                ["workload"] = unhurried,
                ["operations"] = preparation,
            };
        }

        yield return new() { ["name"] = "warm", ["duration"] = IsInMemory ? "2s" : "4s" };
        yield return new() { ["name"] = "measure", ["duration"] = IsInMemory ? "2s" : "6s" };
    }

    private JsonObject Device()
    {
        const string Capacity = "64GiB";
        string latency = $"{(IsInMemory ? 1 : dice.OneOf(500, 1000, 2000))}us";
        if (IsInMemory || dice.Chance(0.3))
        {
            return new JsonObject
            {
                ["type"] = "simple",
                ["capacity"] = Capacity,
                ["latency"] = latency,
                ["parallelism"] = IsInMemory ? 64 : dice.OneOf(1, 2, 4, 8),
            };
        }

        return new JsonObject
        {
            ["type"] = "cloud-volume",
            ["capacity"] = Capacity,
            ["latency"] = latency,
            ["iops"] = dice.OneOf(1000, 3000, 6000),
            ["throughput"] = $"{dice.OneOf(32, 64, 125, 250)}MiB/s",
        };
    }
}
