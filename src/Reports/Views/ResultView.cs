using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>A study's results, whether it was run, sized, forecast or tuned.</summary>
public static class ResultView
{
    // More names than this would bury the warning that follows them.
    private const int MostNamed = 3;

    /// <param name="study">The results.</param>
    /// <param name="showsDetails">Whether to show each result of a run over time and by kind of operation.</param>
    public static Document Of(StudyResult study, bool showsDetails = false) =>
        study.Study switch
        {
            { IsSizing: true } => SizingView.Of(study),
            { IsForecast: true } => ForecastView.Of(study),
            { Goal: not null } => TuningView.Of(study),
            _ => RunView.Of(study, showsDetails),
        };

    /// <summary>Each distinct warning once, with the cases that it is about.</summary>
    public static IEnumerable<string> Warnings(StudyResult study) =>
        from result in study.Results
        where result.Sizing?.RuledOut != true
        from warning in result.Warnings
        group result by warning into affected
        select $"{Subject(study, [.. affected])}: {affected.Key}";

    private static string Subject(StudyResult study, CaseResult[] affected)
    {
        if (study.Results.Count > 1 && affected.Length == study.Results.Count)
        {
            return "All cases";
        }

        string named = string.Join("; ", affected.Take(MostNamed).Select(result => ResultLabels.Of(study, result)));
        return affected.Length > MostNamed ? $"{named} and {affected.Length - MostNamed} more" : named;
    }
}
