using System.Collections.Concurrent;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Candidates are screened in a coarse miniature. The finalists are the cheapest that passes and the cheaper ones that
/// came near, and they are tried again at a scale that can be trusted.
/// </summary>
internal static class Finalists
{
    // A candidate came near if it is within this factor of every limit. It is assumed to be well past the error of a
    // coarse miniature.
    private const double Near = 1.5;

    /// <summary>The study with one more round of finalists tried again, or null if none is left.</summary>
    public static StudyResult? TryAgain(StudyResult study, RunOptions options)
    {
        CaseResult[] due = [.. Unconfirmed(study).Where(result => CanBeFiner(study.Study, result.Case))];
        if (due.Length == 0)
        {
            return null;
        }

        var finer = new ConcurrentDictionary<Case, CaseResult>(ReferenceEqualityComparer.Instance);
        CaseRunner.ForEach(due, options, first => finer[first.Case] = Confirm(study.Study, first, options));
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
                if (result is { Screening: null, Sizing.Coarse: true } && CameNear(result.Sizing, question))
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
            miss.Name == RequirementNames.Latency
                ? sizing.MaxRate * Near >= question.Requirements.Rate || IsWithinFactor(miss)
                : IsWithinFactor(miss);
        return sizing.Findings.Where(finding => finding.Verdict == Verdict.Fail).All(IsNear);
    }

    private static bool IsWithinFactor(Finding finding) =>
        finding.Actual * Near >= finding.Required && finding.Actual <= finding.Required * Near;

    // A scale that the scenario states is kept.
    private static bool CanBeFiner(Study study, Case planned) =>
        study.Points[planned.Point].Run.Scale is null && ScaleChoice.Trusted(planned.Spec) < planned.Spec.Scale.Factor;

    private static CaseResult Confirm(Study study, CaseResult first, RunOptions options)
    {
        long scale = ScaleChoice.Trusted(first.Case.Spec);
        Case finer = CasePlanner.Rescale(first.Case, scale);
        Scenario point = study.Points[finer.Point];
        void Report(string stage) =>
            options.Progress?.Invoke(
                new CaseProgress(first.Case, $"as a finalist at scale {scale:N0}, {stage}", false)
            );
        var run = new CandidateRun(finer, point, Report, options.Cancellation);
        CandidateResult second = Journal.Once(options.Journal, $"{study.KeyOf(first.Case)} at scale {scale}", () =>
            CaseRunner.WithMemoryFor(finer.Spec, options, run.Run)
        );
        return new CaseResult(finer, second.Phase) { Sizing = second.Assessment, Screening = first };
    }
}
