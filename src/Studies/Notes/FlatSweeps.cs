using System.Text.Json.Nodes;
using IndexSim.Host;

namespace IndexSim.Studies.Notes;

/// <summary>
/// Notes a swept key whose values all gave the same figures. It catches what could not be told before the run, such as
/// a limit that was never reached.
/// </summary>
internal static class FlatSweeps
{
    public static StudyResult Note(StudyResult study)
    {
        // A shard sees only some of the values, so its notes are added when the shards are merged.
        if (study.Shard is not null || study.Results.Count == 0)
        {
            return study;
        }

        CaseResult[] results = [.. study.Results];
        foreach (string axis in results[0].Case.Sweep.Select(value => value.Key))
        {
            foreach (int[] line in Lines(results, axis))
            {
                CaseResult[] alike = [.. line.Select(i => results[i])];
                if (IsFlat(alike) && !alike.All(result => IsExplained(axis, result.Case, study.Study)))
                {
                    Array.ForEach(line, i => results[i] = WithNote(results[i], axis));
                }
            }
        }

        return study with
        {
            Results = results,
        };
    }

    // The results, by their places, of the cases that differ in nothing but one axis.
    private static IEnumerable<int[]> Lines(CaseResult[] results, string axis)
    {
        string OtherValues(JsonObject sweep) =>
            string.Join('\n', sweep.Where(value => value.Key != axis).Select(value => value.Value?.ToJsonString()));
        return from i in Enumerable.Range(0, results.Length)
            let one = results[i].Case
            group i by (one.Engine, one.Device, OtherValues(one.Sweep)) into line
            select line.ToArray();
    }

    private static bool IsFlat(CaseResult[] line)
    {
        bool hasSeveralValues = line.DistinctBy(result => result.Case.Point).Count() > 1;
        bool hasFigures = line.All(result => result.IsFinished && result.Phase.Metrics.Count > 0);
        IEnumerable<IGrouping<string, PhaseResult>> phases = line.Select(one => one.Phase).GroupBy(one => one.Phase);
        return hasSeveralValues && hasFigures && phases.All(AreSame);
    }

    private static bool AreSame(IEnumerable<PhaseResult> results)
    {
        IReadOnlyDictionary<string, double> first = results.First().Metrics;
        return results.All(other => other.Metrics.Count == first.Count && !other.Metrics.Except(first).Any());
    }

    private static bool IsExplained(string axis, Case one, Study study)
    {
        Scenario point = study.Points[one.Point];
        IEnumerable<string> ofEngine = point.Engines.First(engine => engine.Name == one.Engine).IdleAxes;
        IEnumerable<string> ofDevice = point.Devices.First(device => device.Name == one.Device).IdleAxes;
        return ofEngine.Concat(ofDevice).Contains(axis);
    }

    private static CaseResult WithNote(CaseResult result, string axis)
    {
        string note = $"Every value of {axis} gave the same figures, so it has no effect here.";
        return result with { Phase = result.Phase with { Warnings = [.. result.Phase.Warnings, note] } };
    }
}
