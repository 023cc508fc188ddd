namespace IndexSim.Studies.Sizing;

/// <summary>Compares candidates with one another: the recommendation and the frontier.</summary>
internal static class Ranking
{
    // Assumed: between a finalist and a draft, this much more headroom may be only the draft's error.
    private const double ScaleDoubt = 0.12;

    public static StudyResult Apply(StudyResult study)
    {
        study = Finalists.Settle(study);
        var ranked = new Dictionary<CaseResult, Assessment>(ReferenceEqualityComparer.Instance);
        foreach (SizingQuestion question in SizingQuestion.Of(study))
        {
            CaseResult? roomiest = null;
            foreach (CaseResult result in question.Candidates)
            {
                Assessment own = result.Sizing!;
                double doubt =
                    roomiest?.Case.Spec.Scale == result.Case.Spec.Scale ? CandidateRun.Resolution : ScaleDoubt;
                bool isMatchedByCheaper = 1 + own.Headroom <= (1 + roomiest?.Sizing!.Headroom) * (1 + doubt);
                bool isOnFrontier = own.Verdict == Verdict.Pass && !isMatchedByCheaper;
                bool isRecommended = isOnFrontier && roomiest is null;
                if (isOnFrontier)
                {
                    roomiest = result;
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
