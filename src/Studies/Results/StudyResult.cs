using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>One phase of one case.</summary>
public sealed record CaseResult(Case Case, PhaseResult Phase)
{
    /// <summary>How the case fares against the requirements, if it was sized.</summary>
    public Assessment? Sizing { get; init; }

    public IReadOnlyList<string> Warnings => [.. Case.Warnings, .. Phase.Warnings];

    /// <summary>Whether the phase ran to its end, which an overloaded one does.</summary>
    public bool IsFinished => Phase.Status is Status.Ok or Status.Overloaded;

    /// <summary>A metric by its dotted name, or null if it does not apply.</summary>
    public double? this[string metric] => Phase.Metrics.TryGetValue(metric, out double value) ? value : null;

    /// <summary>A metric's figure, or null if it does not apply.</summary>
    public double? this[Metric metric] => Phase[metric];
}

/// <summary>A result for each case and phase, in a stable order.</summary>
public sealed record StudyResult(Study Study, IReadOnlyList<CaseResult> Results)
{
    /// <summary>The part of the study's cases that was run, if not all.</summary>
    public Shard? Shard { get; init; }

    /// <summary>The build that ran a shard.</summary>
    internal string Build { get; init; } = Journal.Build;

    /// <summary>Reads a result that was saved as JSON.</summary>
    /// <exception cref="InputException">The file is not a result.</exception>
    public static StudyResult Load(string path, Registry? registry = null) =>
        ResultReader.Read(path, registry ?? new Registry());

    /// <summary>Joins the saved results of all a study's shards into what one run would have given.</summary>
    /// <exception cref="InputException">A shard is missing, repeated, unfinished, or of another study.</exception>
    public static StudyResult Merge(IReadOnlyList<string> paths, Registry? registry = null) =>
        ShardMerger.Merge([.. paths.Select(path => (path, Load(path, registry)))]);

    /// <summary>A shard has none, since a ratio's two sides may lie in different ones.</summary>
    public IReadOnlyList<Check> Checks() => Shard is null && !Study.IsSizing ? Check.All(this) : [];

    /// <summary>The result file, in format 1. Nothing in it depends on the wall clock.</summary>
    public JsonObject ToJson() => ResultWriter.Write(this);
}
