using System.Text.Json.Nodes;

namespace IndexSim.Referee.Hunting;

/// <summary>Makes a scenario simpler, one change at a time, for as long as its worst error stays.</summary>
internal static class Shrinker
{
    // A change is kept if this much of the first error is left, so that the miss is likely to be the same one.
    private const double ErrorKept = 2.0 / 3;

    /// <param name="worst">The trial to start from.</param>
    /// <param name="tries">The most scenarios to play.</param>
    /// <param name="play">Plays a scenario on both sides, or gives null if it cannot be run.</param>
    public static Trial Shrink(Trial worst, int tries, Func<JsonObject, Trial?> play)
    {
        Score figure = worst.WorstFigure;
        double firstError = worst.Error(figure) ?? 0;
        Trial best = worst;
        foreach (Action<JsonObject> simplify in Changes(worst.Scenario))
        {
            var simpler = (JsonObject)best.Scenario.DeepClone();
            simplify(simpler);
            if (tries == 0 || JsonNode.DeepEquals(simpler, best.Scenario))
            {
                continue;
            }

            tries--;
            if (play(simpler) is { } trial && trial.Error(figure) / firstError >= ErrorKept)
            {
                best = trial;
            }
        }

        return best;
    }

    // Those that take most away come first.
    private static IEnumerable<Action<JsonObject>> Changes(JsonObject scenario)
    {
        yield return simpler => Remove(simpler["data"], "secondaryIndexes");
        yield return MakeUniform;
        foreach (string kind in Keys(scenario["workload"]?["mix"]))
        {
            yield return simpler => RemoveUnlessLast(simpler["workload"]!["mix"]!.AsObject(), kind);
        }

        yield return HalveLength;
        yield return simpler => Remove(simpler["workload"], "rowsPerTransaction");
        yield return simpler => Remove(simpler["data"], "valueDistribution");
        yield return simpler => Remove(simpler["data"], "loadOrder");
        foreach (string option in Keys(Options(scenario)).Reverse())
        {
            yield return simpler => Remove(Options(simpler), option);
        }
    }

    private static JsonNode? Options(JsonObject scenario) => scenario["engines"]![0]!["options"];

    private static IEnumerable<string> Keys(JsonNode? section) => section?.AsObject().Select(pair => pair.Key) ?? [];

    private static void Remove(JsonNode? section, string key) => section?.AsObject().Remove(key);

    private static void RemoveUnlessLast(JsonObject mix, string kind)
    {
        if (mix.Count > 1)
        {
            mix.Remove(kind);
        }
    }

    private static void MakeUniform(JsonObject scenario)
    {
        JsonNode workload = scenario["workload"]!;
        workload["distribution"] = "uniform";
        Remove(workload, "theta");
    }

    private static void HalveLength(JsonObject scenario)
    {
        JsonNode run = scenario["run"]!;
        if (run["operations"] is { } operations)
        {
            run["operations"] = Math.Max(1, long.Parse(operations.ToJsonString(), provider: null) / 2);
        }
    }
}
