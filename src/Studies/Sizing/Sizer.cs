using System.Collections.Concurrent;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Tries every candidate of a study, ranks them, and explores the limits of the one that it recommends.
/// </summary>
internal static class Sizer
{
    public static StudyResult Run(Study study, RunOptions options)
    {
        StudyResult tried;
        try
        {
            tried = Ranking.Apply(RunCandidates(study, options));
        }
        catch (InterruptedException stop)
        {
            throw new InterruptedException([Ranking.Apply(stop.Finished[0])], options.Cancellation);
        }

        try
        {
            while (Finalists.TryAgain(tried, options) is { } again)
            {
                tried = Ranking.Apply(again);
            }

            return WithBreakingPoints(tried, options);
        }
        catch (OperationCanceledException)
        {
            throw new InterruptedException([tried], options.Cancellation);
        }
    }

    private static StudyResult RunCandidates(Study study, RunOptions options)
    {
        CandidateResult RunOne(Study _, Case one, Action<string> report) =>
            new CandidateRun(one, study.Points[one.Point], report, options.Cancellation).Run();

        return CaseRunner.Run([study], options, RunOne, (one, candidate) =>
            [new CaseResult(one, candidate.Phase) { Sizing = candidate.Assessment }]
        )[0];
    }

    // The best of all shards is the best of its own, so each shard explores that one and a merge has nothing to
    // simulate.
    private static StudyResult WithBreakingPoints(StudyResult study, RunOptions options)
    {
        var found = new ConcurrentDictionary<(int Result, bool OfData), Flip?>();
        void Search((int Result, bool OfData) task)
        {
            CaseResult result = study.Results[task.Result];
            Requirements requirements = study.Study.Points[result.Case.Point].Requirements;
            void Report(string stage) => options.Progress?.Invoke(new CaseProgress(result.Case, stage, false));

            // Each probe is a whole simulation, so a finalist's are run at the scale at which it was screened.
            var search = new BreakingPointSearch((result.Screening ?? result).Case.Spec, requirements, Report, options)
            {
                MeanWear = result.Sizing!.MeanWear ?? 1,
            };
            found[task] = task.OfData ? search.Data(result) : search.WriteShare(result);
        }

        CaseResult[] results = [.. study.Results];
        int[] recommended = [.. Enumerable.Range(0, results.Length).Where(i => results[i].Sizing!.Recommended)];
        CaseRunner.ForEach(recommended.SelectMany(i => new[] { (i, true), (i, false) }), options, Search);
        foreach (int i in recommended)
        {
            Assessment sizing = results[i].Sizing!;
            Flip?[] more = [found[(i, OfData: false)], found[(i, OfData: true)]];
            results[i] = results[i] with { Sizing = sizing with { Flips = [.. sizing.Flips, .. more.OfType<Flip>()] } };
        }

        return study with
        {
            Results = results,
        };
    }
}
