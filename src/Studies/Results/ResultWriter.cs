using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Results;

/// <summary>Writes results in format 1, which docs/metrics.md describes.</summary>
internal static class ResultWriter
{
    public static JsonSerializerOptions Options { get; } =
        new(JsonSerializerOptions.Web)
        {
            DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
            Converters = { new JsonStringEnumConverter(JsonNamingPolicy.KebabCaseLower) },
        };

    public static JsonObject Write(StudyResult study)
    {
        var json = new JsonObject { ["formatVersion"] = ScenarioHeader.CurrentFormat };
        if (study.Study.Purpose != Purpose.Run)
        {
            json["command"] = Names.Dashed(study.Study.Purpose);
        }

        if (study.Study.Goal is { } goal)
        {
            json["goal"] = JsonSerializer.SerializeToNode(goal, Options);
        }

        if (study.Shard is { } shard)
        {
            json["shard"] = new JsonObject
            {
                ["index"] = shard.Index,
                ["count"] = shard.Count,
                ["build"] = study.Build,
                ["title"] = study.Study.Title,
            };
        }

        JsonObject scenario = study.Study.Resolved();
        json["scenario"] = scenario;
        if (SavedTraces.MissingFrom(scenario, study.Study) is { Count: > 0 } traces)
        {
            json["traces"] = JsonSerializer.SerializeToNode(traces, Options);
        }

        json["results"] = new JsonArray([.. study.Results.Select(result => Write(result, study.Shard))]);
        if (study.Study.IsForecast)
        {
            json["forecasts"] = new JsonArray([.. study.Results.Select(result => Labelled(result, result.Forecast))]);
        }

        if (study.BestTuned is { } best)
        {
            json["tuned"] = Labelled(best, best.Tuned);
        }

        return json;
    }

    private static JsonObject Labelled<T>(CaseResult result, T answer)
    {
        JsonObject json = JsonSerializer.SerializeToNode(answer, Options)!.AsObject();
        json.Insert(0, "engine", result.Case.Engine);
        json.Insert(1, "device", result.Case.Device);
        json.Insert(2, "sweep", result.Case.Sweep.DeepClone());
        return json;
    }

    private static JsonObject Write(CaseResult result, Shard? shard)
    {
        PhaseResult phase = result.Phase;
        (string Key, JsonNode? Value)[] fields =
        [
            ("engine", result.Case.Engine),
            ("device", result.Case.Device),
            ("phase", phase.Phase),
            ("sweep", result.Case.Sweep.DeepClone()),
            ("scale", result.Case.Spec.Scale.Factor),
            ("status", Names.Dashed(phase.Status)),
            ("warnings", JsonSerializer.SerializeToNode(result.Warnings)),
            ("verdict", JsonSerializer.SerializeToNode(result.Sizing?.Verdict, Options)),
            ("cost", result.Sizing?.Cost.Total),
            ("recommended", result.Sizing?.Recommended),
            ("sizing", JsonSerializer.SerializeToNode(result.Sizing, Options)),
            ("tuned", JsonSerializer.SerializeToNode(result.Tuned, Options)),
            ("bottleneck", phase.Bottleneck),
            ("metrics", Nest(phase.Metrics)),
            ("confidence", Nest(phase.Confidence)),
            ("likelyError", phase.LikelyErrors.Count > 0 ? Nest(phase.LikelyErrors) : null),
            ("unchecked", phase.Unchecked),
            ("range", JsonSerializer.SerializeToNode(result.Range, Options)),
            ("levels", JsonSerializer.SerializeToNode(phase.Levels, Options)),
            ("timeline", JsonSerializer.SerializeToNode(phase.Timeline)),
            // A shard's finalist may be no finalist of the whole, and a merge then needs its first result.
            ("screening", shard is not null && result.Screening is { } first ? Write(first, shard) : null),
        ];
        return new JsonObject(
            fields.Where(field => field.Value is not null).Select(field => KeyValuePair.Create(field.Key, field.Value))
        );
    }

    private static JsonObject Nest(IReadOnlyDictionary<string, double> figures)
    {
        var root = new JsonObject();
        foreach ((string name, double value) in figures)
        {
            string[] keys = name.Split('.');
            JsonObject parent = root;
            foreach (string key in keys[..^1])
            {
                parent[key] ??= new JsonObject();
                parent = (JsonObject)parent[key]!;
            }

            parent[keys[^1]] = value;
        }

        return root;
    }
}
