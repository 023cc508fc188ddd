namespace IndexSim.Studies.Sizing;

/// <summary>
/// The candidates that answer one question. A sweep over the host, engines or devices makes more candidates; a sweep
/// over anything else, such as the rate or a price, makes more questions.
/// </summary>
/// <param name="Title">The swept values that tell it from the other questions, or empty if there are none.</param>
/// <param name="Requirements">What the candidates have to do.</param>
/// <param name="Candidates">Their results, cheapest first.</param>
public sealed record SizingQuestion(string Title, Requirements Requirements, IReadOnlyList<CaseResult> Candidates)
{
    /// <summary>The cheapest candidate that passes, or null if none does.</summary>
    public CaseResult? Recommended => Candidates.FirstOrDefault(result => result.Sizing!.Recommended);

    /// <summary>The questions of a sized study. A study that was only run has none.</summary>
    public static IReadOnlyList<SizingQuestion> Of(StudyResult study)
    {
        if (!study.Study.IsSizing)
        {
            return [];
        }

        List<SizingQuestion> questions = [];
        foreach (IGrouping<string, CaseResult> results in study.Results.GroupBy(TitleOf))
        {
            CaseResult[] cheapestFirst =
            [
                .. results
                    .OrderBy(result => result.Sizing!.Cost.Devices is null)
                    .ThenBy(result => result.Sizing!.Cost.Total)
                    .ThenByDescending(result => result.Sizing!.Kept)
                    .ThenByDescending(result => result.Sizing!.Headroom),
            ];
            Requirements requirements = study.Study.Points[cheapestFirst[0].Case.Point].Requirements;
            questions.Add(new SizingQuestion(results.Key, requirements, cheapestFirst));
        }

        return questions;
    }

    /// <summary>Whether a swept path is something to buy or to set up, and not a part of the question.</summary>
    public static bool IsChoice(string path) =>
        Spelling.Plain(path).Split('.', '[')[0] is "host" or "engines" or "devices";

    private static string TitleOf(CaseResult result)
    {
        IEnumerable<string> values = result
            .Case.Sweep.Where(value => !IsChoice(value.Key))
            .Select(value => $"{value.Key} = {value.Value?.ToJsonString().Trim('"')}");
        return string.Join(", ", values);
    }
}
