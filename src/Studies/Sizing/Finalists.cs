using System.Collections.Concurrent;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Candidates are screened in a coarse miniature. The finalists are the cheapest that passes and the cheaper ones that
/// came near, and they are tried again at a scale that can be trusted.
/// </summary>
internal static class Finalists
{
    // A candidate came near if it would pass with figures this many times better. Both factors are assumed, at about
    // three times the error of a draft.
    private const double NearInCounts = 1.2;
    private const double NearInTimes = 1.5;

    /// <summary>The study with one more round of finalists tried again, or null if none is left.</summary>
    public static StudyResult? TryAgain(StudyResult study, RunOptions options)
    {
        CaseResult[] due = [.. Unconfirmed(study)];
        if (due.Length == 0)
        {
            return null;
        }

        var finer = new ConcurrentDictionary<Case, CaseResult>(ReferenceEqualityComparer.Instance);
        var leader = new Leader();
        foreach (CaseResult result in study.Results)
        {
            leader.Consider(result.Case, result.Sizing!);
        }

        CaseRunner.ForEach(due, options, first => finer[first.Case] = Confirm(study.Study, first, leader, options));
        return study with { Results = [.. study.Results.Select(one => finer.GetValueOrDefault(one.Case, one))] };
    }

    /// <summary>
    /// Keeps only the second results that trying one finalist at a time would have called for. The outcome is then the
    /// same however the work was split among threads and shards.
    /// </summary>
    public static StudyResult Settle(StudyResult study)
    {
        var second = new Dictionary<CaseResult, CaseResult>(ReferenceEqualityComparer.Instance);
        foreach (CaseResult result in study.Results.Where(result => result.Screening is not null))
        {
            second[result.Screening!] = result;
        }

        List<CaseResult> results = [.. study.Results.Select(result => result.Screening ?? result)];
        StudyResult settled = study with { Results = results };
        while (Unconfirmed(settled).FirstOrDefault(second.ContainsKey) is { } first)
        {
            results[results.FindIndex(result => ReferenceEquals(result, first))] = second[first];
        }

        return settled;
    }

    // For each question, from the cheapest up.
    private static IEnumerable<CaseResult> Unconfirmed(StudyResult study)
    {
        foreach (SizingQuestion question in SizingQuestion.Of(study))
        {
            int cheaper = question.Candidates.TakeWhile(result => result.Sizing!.Verdict != Verdict.Pass).Count();
            foreach (CaseResult result in question.Candidates.Take(cheaper + 1))
            {
                if (result.Screening is null && CanBeFiner(study.Study, result) && CameNear(result.Sizing!, question))
                {
                    yield return result;
                }
            }
        }
    }

    private static bool CameNear(Assessment sizing, SizingQuestion question)
    {
        // Latency soars near saturation, so it is judged by the rate at which it would hold.
        bool IsNear(Finding miss) =>
            miss.Name switch
            {
                RequirementNames.Latency => sizing.MaxRate * NearInTimes >= question.Requirements.Rate
                    || miss.FactorToPass <= NearInTimes,
                RequirementNames.Rate => miss.FactorToPass <= NearInTimes,
                _ => miss.FactorToPass <= NearInCounts,
            };
        return !sizing.RuledOut && sizing.Findings.Where(finding => finding.Verdict == Verdict.Fail).All(IsNear);
    }

    // A scale that the scenario states is kept.
    private static long FinerScale(Study study, Case screened) =>
        Fidelity.Full(study.Points[screened.Point], screened.Spec).Scale;

    private static bool CanBeFiner(Study study, CaseResult result) =>
        FinerScale(study, result.Case) < result.Case.Spec.Scale.Factor;

    private static CaseResult Confirm(Study study, CaseResult first, Leader leader, RunOptions options)
    {
        long scale = FinerScale(study, first.Case);
        Case finer = CasePlanner.Rescale(first.Case, scale);
        Scenario point = study.Points[finer.Point];
        void Report(string stage) =>
            options.Progress?.Invoke(
                new CaseProgress(first.Case, $"as a finalist at scale {scale:N0}, {stage}{leader.Text}", false)
            );
        var run = new CandidateRun(finer, point, Report, options.Cancellation);
        CandidateResult second = Journal.Once(
            options.Journal,
            $"{study.KeyOf(study.Planned(first.Case))} at scale {scale}",
            () => CaseRunner.WithMemoryFor(finer.Spec, options, run.Run)
        );
        return new CaseResult(finer, second.Phase)
        {
            Sizing = second.Assessment with { Hardware = first.Sizing!.Hardware, Kept = point.IsKept },
            Screening = first,
        };
    }
}
