using System.Text.Json.Nodes;
using IndexSim.Studies.Results;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Tuning;

namespace IndexSim.Studies;

/// <summary>A result for each case and phase, in a stable order.</summary>
public sealed record StudyResult(Study Study, IReadOnlyList<CaseResult> Results)
{
    /// <summary>The part of the study's cases that was run, if not all.</summary>
    public Shard? Shard { get; init; }

    /// <summary>If the study was tuned, the case that then does best.</summary>
    public CaseResult? BestTuned => Study.Goal is null ? null : Tuner.Best(this);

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
    public IReadOnlyList<Check> Checks() =>
        Shard is null && Study.Purpose == Purpose.Run
            ? Check.All(this, one => one.Role is ExpectationRole.Check or ExpectationRole.Observed)
            : [];

    /// <summary>The result file, in format 1. Nothing in it depends on the wall clock.</summary>
    public JsonObject ToJson() => ResultWriter.Write(this);
}
