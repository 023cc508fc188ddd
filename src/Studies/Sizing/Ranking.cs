namespace IndexSim.Studies;

/// <summary>Compares candidates with one another: the recommendation and the frontier.</summary>
internal static class Ranking
{
    /// <summary>
    /// The candidates that answer one question, cheapest first. A sweep over the host, engines or devices makes more
    /// candidates; a sweep over anything else, such as the rate or a price, makes more questions.
    /// </summary>
    public static IEnumerable<IGrouping<string, CaseResult>> Questions(StudyResult study) =>
        study
            .Results.GroupBy(Question)
            .SelectMany(question =>
                question
                    .OrderBy(result => result.Sizing!.Cost.Devices is null)
                    .ThenBy(result => result.Sizing!.Cost.Total)
                    .ThenByDescending(result => result.Sizing!.Headroom)
                    .GroupBy(_ => question.Key)
            );

    /// <summary>Whether a swept path is something to buy or to set up, and not a part of the question.</summary>
    public static bool IsChoice(string path) =>
        Spelling.Plain(path).Split('.', '[')[0] is "host" or "engines" or "devices";

    public static StudyResult Apply(StudyResult study)
    {
        var ranked = new Dictionary<CaseResult, Assessment>(ReferenceEqualityComparer.Instance);
        foreach (IGrouping<string, CaseResult> question in Questions(study))
        {
            double? mostHeadroom = null;
            foreach (CaseResult result in question)
            {
                Assessment own = result.Sizing!;
                bool isBetter =
                    own.Verdict == Verdict.Pass && !(1 + own.Headroom <= (1 + mostHeadroom) * (1 + Trial.Resolution));
                bool isFirst = isBetter && mostHeadroom is null;
                mostHeadroom = isBetter ? own.Headroom : mostHeadroom;
                ranked[result] = own with
                {
                    Recommended = isFirst,
                    OnFrontier = isBetter,
                    Flips = isFirst ? own.Flips : [.. own.Flips.Take(1)],
                };
            }
        }

        return study with
        {
            Results = [.. study.Results.Select(result => result with { Sizing = ranked[result] })],
        };
    }

    private static string Question(CaseResult result) =>
        string.Join(
            ", ",
            result
                .Case.Sweep.Where(value => !IsChoice(value.Key))
                .Select(value => $"{value.Key} = {value.Value?.ToJsonString().Trim('"')}")
        );
}
