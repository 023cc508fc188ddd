using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies.Notes;
using IndexSim.Studies.Running;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Results;

/// <summary>Joins shards, after checking that they are all the parts of one run.</summary>
internal static class ShardMerger
{
    public static StudyResult Merge(IReadOnlyList<(string Path, StudyResult Result)> files)
    {
        InputProblem[] problems = [.. Problems(files)];
        if (problems.Length > 0)
        {
            throw new InputException(problems);
        }

        // A case lies in one shard, and the shards' results are in the order of their cases.
        Study study = files[0].Result.Study;
        var places = study
            .Cases.Index()
            .ToLookup(one => (one.Item.Point, one.Item.Engine, one.Item.Device), one => one.Index);
        int PlaceOf(CaseResult result) => places[(result.Case.Point, result.Case.Engine, result.Case.Device)].First();
        var merged = new StudyResult(study, [.. files.SelectMany(file => file.Result.Results).OrderBy(PlaceOf)]);
        return study.Purpose switch
        {
            Purpose.Size => Ranking.Apply(merged),
            Purpose.Run => FlatSweeps.Note(merged),
            _ => merged,
        };
    }

    private static IEnumerable<InputProblem> Problems(IReadOnlyList<(string Path, StudyResult Result)> files)
    {
        (string firstPath, StudyResult first) = files[0];
        Dictionary<int, string> seen = [];
        foreach ((string path, StudyResult part) in files)
        {
            string? problem = null;
            if (part.Shard is null)
            {
                problem = "This is a whole result, not a shard. Shards come from --shard I/N.";
            }
            else if (first.Shard is not null)
            {
                problem = Mismatch(part, first, firstPath) ?? Repetition(part.Shard, path, seen) ?? Shortfall(part);
            }

            if (problem is not null)
            {
                yield return new InputProblem(new Origin(path), "", problem);
            }
        }

        int[] missing =
        [
            .. Enumerable.Range(1, first.Shard?.Count ?? 0).Except(files.Select(file => file.Result.Shard?.Index ?? 0)),
        ];
        if (missing.Length > 0)
        {
            yield return new InputProblem(
                new Origin("merge"),
                "",
                $"Of {first.Shard!.Count} shards, these are missing: {Spelling.Shorten(string.Join(", ", missing))}."
            );
        }
    }

    private static string? Mismatch(StudyResult part, StudyResult first, string firstPath)
    {
        JsonObject expected = first.Study.Resolved();
        JsonObject scenario = part.Study.Resolved();
        if (!JsonNode.DeepEquals(expected, scenario))
        {
            return $"Its scenario is not that of {firstPath}: they differ in {Difference(expected, scenario)}.";
        }

        if (part.Study.Purpose != first.Study.Purpose)
        {
            string[] commands =
            [
                .. new[] { part, first }.Select(one => one.Study.Purpose).Order().Select(one => Names.Dashed(one)),
            ];
            return $"One of this and {firstPath} came from \"{commands[0]}\", and the other from \"{commands[1]}\".";
        }

        if (part.Study.Goal?.Fingerprint() != first.Study.Goal?.Fingerprint())
        {
            return $"This and {firstPath} were tuned for different goals.";
        }

        if (part.Shard!.Count != first.Shard!.Count)
        {
            return $"This is shard {part.Shard}, and {firstPath} is {first.Shard}. They are not parts of one split.";
        }

        return part.Build == first.Build
            ? null
            : $"This and {firstPath} came from different builds of IndexSim, whose results may differ.";
    }

    // Notes the shard's file in seen, unless another is there.
    private static string? Repetition(Shard shard, string path, Dictionary<int, string> seen) =>
        seen.TryAdd(shard.Index, path) ? null : $"Shard {shard} is repeated: {seen[shard.Index]} is the same one.";

    private static string? Shortfall(StudyResult part)
    {
        int expected = part
            .Study.CasesOf(part.Shard)
            .Sum(one => part.Study.Purpose == Purpose.Run ? one.Spec.Phases.Count : 1);
        return part.Results.Count == expected
            ? null
            : $"Shard {part.Shard} has {part.Results.Count} of its {expected} results. Run it again.";
    }

    private static string Difference(JsonObject a, JsonObject b) =>
        string.Join(
            " and ",
            a.Concat(b).Select(section => section.Key).Distinct().Where(key => !JsonNode.DeepEquals(a[key], b[key]))
        );
}
