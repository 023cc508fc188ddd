using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;
using IndexSim.Host;
using IndexSim.Studies.Accuracy;
using IndexSim.Studies.Notes;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Running;

/// <summary>
/// Spreads cases over threads. A sweep repeats the cases of engines that lack its key, and those run once.
/// </summary>
internal static class CaseRunner
{
    public static IReadOnlyList<StudyResult> Run(IReadOnlyList<Study> studies, RunOptions options)
    {
        IReadOnlyList<StudyResult> results = Run(
            studies,
            options,
            (_, one, report) => Simulation.Run(one.Spec, report, options.Cancellation),
            (one, phases) => phases.Select(phase => new CaseResult(one, new LikelyErrors(one).AddTo(phase)))
        );
        return [.. results.Select(FlatSweeps.Note)];
    }

    /// <summary>Does <paramref name="work"/> for each distinct case, unless the journal has its answer.</summary>
    public static IReadOnlyList<StudyResult> Run<T>(
        IReadOnlyList<Study> studies,
        RunOptions options,
        Func<Study, Case, Action<string>, T> work,
        Func<Case, T, IEnumerable<CaseResult>> results
    )
        where T : class
    {
        var answers = new ConcurrentDictionary<Case, T>(ReferenceEqualityComparer.Instance);
        StudyResult FinishedPart(Study study)
        {
            IEnumerable<Case> done = study.Cases.Where(answers.ContainsKey);
            return new StudyResult(study, [.. done.SelectMany(one => results(one, answers[one]))])
            {
                Shard = options.Shard,
            };
        }

        void RunOnce(IGrouping<string, (Study Study, Case Case)> alike)
        {
            (Study study, Case first) = alike.First();
            void Report(string stage) => options.Progress?.Invoke(new CaseProgress(first, stage, false));
            T Work() => WithMemoryFor(first.Spec, options, () => work(study, first, Report));

            T answer = Journal.Once(options.Journal, alike.Key, Work);
            foreach ((_, Case one) in alike)
            {
                answers[one] = answer;
                options.Progress?.Invoke(new CaseProgress(one, "done", true));
            }
        }

        IEnumerable<(Study Study, Case Case)> cases = studies.SelectMany(study =>
            study.CasesOf(options.Shard).Select(one => (study, one))
        );
        try
        {
            ForEach(cases.GroupBy(one => one.Study.KeyOf(one.Case)), options, RunOnce);
        }
        catch (OperationCanceledException)
        {
            throw new InterruptedException([.. studies.Select(FinishedPart)], options.Cancellation);
        }

        return [.. studies.Select(FinishedPart)];
    }

    /// <summary>Starts the items in order, and throws the first failure as it is.</summary>
    public static void ForEach<T>(IEnumerable<T> items, RunOptions options, Action<T> work)
    {
        using var culture = new InvariantCulture();
        try
        {
            Parallel.ForEach(
                Partitioner.Create(items, EnumerablePartitionerOptions.NoBuffering),
                new ParallelOptions { MaxDegreeOfParallelism = options.Jobs, CancellationToken = options.Cancellation },
                work
            );
        }
        catch (AggregateException failure)
        {
            ExceptionDispatchInfo.Throw(failure.InnerExceptions[0]);
        }
    }

    public static T WithMemoryFor<T>(CaseSpec spec, RunOptions options, Func<T> work)
    {
        CaseSize.RequireRoom(spec, GC.GetGCMemoryInfo().TotalAvailableMemoryBytes);
        return MemoryGate.Machine.Run(CaseSize.Memory(spec), work, options.Cancellation);
    }
}
