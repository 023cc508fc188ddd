using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>What a heading or a note calls a result.</summary>
internal static class ResultLabels
{
    public static string Of(StudyResult study, CaseResult result)
    {
        string label = $"{result.Case.Engine} on {result.Case.Device}";
        string group = Group(study, result);
        return group.Length > 0 ? $"{label} ({group})" : label;
    }

    /// <summary>Only what tells a result from the study's others.</summary>
    public static string Short(StudyResult study, CaseResult result)
    {
        bool hasOnePair = study.Results.DistinctBy(one => (one.Case.Engine, one.Case.Device)).Count() == 1;
        return hasOnePair && Group(study, result) is { Length: > 0 } group ? group : Of(study, result);
    }

    /// <summary>A result's point of the sweep and its phase, or empty if the study has only one of each.</summary>
    public static string Group(StudyResult study, CaseResult result)
    {
        List<string> parts = [.. result.Case.Sweep.Select(value => $"{value.Key} = {Document.Cell(value.Value)}")];
        if (study.Study.Points[result.Case.Point].Phases.Count > 1)
        {
            string phase = result.Phase.Phase;
            parts.Add(phase.StartsWith("phase ", StringComparison.Ordinal) ? phase : $"phase {phase}");
        }

        return string.Join(", ", parts);
    }
}
