namespace IndexSim.Studies.Sizing;

/// <summary>Compares candidates with one another: the recommendation and the frontier.</summary>
internal static class Ranking
{
    public static StudyResult Apply(StudyResult study)
    {
        study = Finalists.Settle(study);
        var ranked = new Dictionary<CaseResult, Assessment>(ReferenceEqualityComparer.Instance);
        foreach (SizingQuestion question in SizingQuestion.Of(study))
        {
            double? mostHeadroom = null;
            foreach (CaseResult result in question.Candidates)
            {
                Assessment own = result.Sizing!;
                bool isMatchedByCheaper = 1 + own.Headroom <= (1 + mostHeadroom) * (1 + CandidateRun.Resolution);
                bool isOnFrontier = own.Verdict == Verdict.Pass && !isMatchedByCheaper;
                bool isRecommended = isOnFrontier && mostHeadroom is null;
                if (isOnFrontier)
                {
                    mostHeadroom = own.Headroom;
                }

                ranked[result] = own with
                {
                    Recommended = isRecommended,
                    OnFrontier = isOnFrontier,
                    Flips = isRecommended ? own.Flips : [.. own.Flips.Take(1)],
                };
            }
        }

        return study with
        {
            Results = [.. study.Results.Select(result => result with { Sizing = ranked[result] })],
        };
    }
}
