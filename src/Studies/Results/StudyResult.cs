using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>One phase of one case.</summary>
public sealed record CaseResult(Case Case, PhaseResult Phase)
{
    public IReadOnlyList<string> Warnings => [.. Case.Warnings, .. Phase.Warnings];

    /// <summary>Whether the phase ran to its end, which an overloaded one does.</summary>
    public bool IsFinished => Phase.Status is Status.Ok or Status.Overloaded;

    /// <summary>A metric by its dotted name, or null if it does not apply.</summary>
    public double? this[string metric] => Phase.Metrics.TryGetValue(metric, out double value) ? value : null;
}

/// <summary>A result for each case and phase, in a stable order.</summary>
public sealed record StudyResult(Study Study, IReadOnlyList<CaseResult> Results)
{
    public IReadOnlyList<Check> Checks() => Check.All(this);

    /// <summary>The result file, in format 1. Nothing in it depends on the wall clock.</summary>
    public JsonObject ToJson() => new()
    {
        ["formatVersion"] = ScenarioHeader.CurrentFormat,
        ["scenario"] = Study.Resolved(),
        ["results"] = new JsonArray([.. Results.Select(ToJson)]),
    };

    private static JsonObject ToJson(CaseResult result)
    {
        PhaseResult phase = result.Phase;
        var json = new JsonObject
        {
            ["engine"] = result.Case.Engine,
            ["device"] = result.Case.Device,
            ["phase"] = phase.Phase,
            ["sweep"] = result.Case.Sweep.DeepClone(),
            ["scale"] = result.Case.Spec.Scale.Factor,
            ["status"] = Names.Dashed(phase.Status),
            ["warnings"] = new JsonArray([.. result.Warnings.Select(warning => JsonValue.Create(warning))]),
            ["metrics"] = Nest(phase.Metrics),
            ["confidence"] = Nest(phase.Confidence),
            ["levels"] = JsonSerializer.SerializeToNode(phase.Levels, JsonSerializerOptions.Web),
            ["timeline"] = JsonSerializer.SerializeToNode(phase.Timeline),
        };
        if (phase.Bottleneck is not null)
        {
            json.Insert(json.IndexOf("metrics"), "bottleneck", phase.Bottleneck);
        }

        return json;
    }

    private static JsonObject Nest(IReadOnlyDictionary<string, double> figures)
    {
        var root = new JsonObject();
        foreach ((string name, double value) in figures)
        {
            string[] keys = name.Split('.');
            keys[..^1].Aggregate(root, (parent, key) => (JsonObject)(parent[key] ??= new JsonObject()))[keys[^1]] = value;
        }

        return root;
    }
}
