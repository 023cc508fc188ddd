using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Devices;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Tries every candidate of a study, ranks them, and explores the limits of the one that it recommends.
/// </summary>
internal static class Sizer
{
    /// <summary>Sizes a study, and then tries the same hardware in a fitted scenario's other shapes of skew.</summary>
    public static StudyResult[] Run(IReadOnlyList<Study> shapes, RunOptions options)
    {
        StudyResult first = Run(shapes[0], null, options);
        return [first, .. shapes.Skip(1).Select(shape => Run(shape, first, options with { Progress = null }))];
    }

    private static StudyResult Run(Study study, StudyResult? firstShape, RunOptions options)
    {
        StudyResult tried;
        try
        {
            tried = Ranking.Apply(RunCandidates(study, firstShape, options));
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

            return firstShape is null ? WithBreakingPoints(tried, options) : tried;
        }
        catch (OperationCanceledException)
        {
            throw new InterruptedException([tried], options.Cancellation);
        }
    }

    private static StudyResult RunCandidates(Study study, StudyResult? firstShape, RunOptions options)
    {
        var leader = new Leader();
        CandidateResult RunOne(Study _, Case one, Action<string> report)
        {
            void Report(string stage) => report(stage + leader.Text);
            Scenario point = study.Points[one.Point];
            Hardware? hardware = firstShape is null
                ? Choose(one, point, Report, options)
                : firstShape.Results.FirstOrDefault(result => result.Case.IsAt(one))?.Sizing!.Hardware;
            CandidateResult result = new CandidateRun(
                hardware?.For(one, point) ?? one,
                point,
                Report,
                options.Cancellation
            ).Run();
            leader.Consider(one, result.Assessment);
            return result with { Assessment = result.Assessment with { Hardware = hardware, Kept = point.IsKept } };
        }

        CaseResult Result(Case planned, CandidateResult candidate)
        {
            Case built = candidate.Assessment.Hardware?.For(planned, study.Points[planned.Point]) ?? planned;
            Case asRun = candidate.Scale is { } scale ? CasePlanner.Rescale(built, scale) : built;
            return new CaseResult(asRun, candidate.Phase) { Sizing = candidate.Assessment };
        }

        return CaseRunner.Run([study], options, RunOne, (one, candidate) => [Result(one, candidate)])[0];
    }

    // Null if the case is tried as the scenario has it.
    private static Hardware? Choose(Case one, Scenario point, Action<string> report, RunOptions options)
    {
        if (point.IsKept || point.Purchase is { Search: false, Upgrade: false })
        {
            return null;
        }

        var shop = new Workshop(one, point, report, options);
        DeviceSettings device = one.Spec.Device;
        if (!point.Purchase.Search)
        {
            return shop.With(one.Spec.Host.Memory, device.Array.Count);
        }

        return VolumeSearch.Suits(device)
            ? new VolumeSearch(shop, (CloudVolumeSettings)device).Run()
            : new DriveSearch(shop).Run();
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
