using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>What a case is doing, or that it has finished.</summary>
public sealed record CaseProgress(Case Case, string Stage, bool IsDone);

/// <summary>How cases are run. None of it changes their results.</summary>
public sealed record RunOptions
{
    /// <summary>Cases that run at once.</summary>
    public int Jobs { get; init; } = 1;

    /// <summary>The part of the cases to run; by default all.</summary>
    public Shard? Shard { get; init; }

    /// <summary>Where results are kept as they finish, and looked for first.</summary>
    public Journal? Journal { get; init; }

    public Action<CaseProgress>? Progress { get; init; }

    public CancellationToken Cancellation { get; init; }
}

/// <summary>A run was cancelled. It carries the results that had finished.</summary>
public sealed class InterruptedException(IReadOnlyList<StudyResult> finished, CancellationToken cancellation)
    : OperationCanceledException(cancellation)
{
    public IReadOnlyList<StudyResult> Finished => finished;
}

/// <summary>
/// Spreads cases over threads. A sweep repeats the cases of engines that lack its key, and those run once.
/// </summary>
internal static class CaseRunner
{
    public static IReadOnlyList<StudyResult> Run(IReadOnlyList<Study> studies, RunOptions options) =>
        Run(
            studies,
            options,
            (_, one, report) => Simulation.Run(one.Spec, report, options.Cancellation),
            (one, phases) => phases.Select(phase => new CaseResult(one, phase))
        );

    /// <summary>Does <paramref name="work"/> for each distinct case, unless the journal has its answer.</summary>
    public static IReadOnlyList<StudyResult> Run<T>(
        IReadOnlyList<Study> studies,
        RunOptions options,
        Func<Study, Case, Action<string>, T> work,
        Func<Case, T, IEnumerable<CaseResult>> results
    )
    {
        var answers = new ConcurrentDictionary<Case, T>(ReferenceEqualityComparer.Instance);
        StudyResult[] Finished() =>
            [
                .. studies.Select(study => new StudyResult(
                    study,
                    [.. study.Cases.Where(answers.ContainsKey).SelectMany(one => results(one, answers[one]))]
                )
                {
                    Shard = options.Shard,
                }),
            ];

        try
        {
            ForEach(
                studies
                    .SelectMany(study => study.CasesOf(options.Shard).Select(one => (Study: study, Case: one)))
                    .GroupBy(one => one.Study.KeyOf(one.Case)),
                options,
                alike =>
                {
                    (Study study, Case first) = alike.First();
                    T answer = Journal.Once(options.Journal, alike.Key, () =>
                        MemoryGate.Machine.Run(
                            CaseSize.Memory(first.Spec),
                            () =>
                                work(study, first, stage =>
                                    options.Progress?.Invoke(new CaseProgress(first, stage, false))
                                ),
                            options.Cancellation
                        )
                    );
                    foreach ((_, Case one) in alike)
                    {
                        answers[one] = answer;
                        options.Progress?.Invoke(new CaseProgress(one, "done", true));
                    }
                }
            );
        }
        catch (OperationCanceledException)
        {
            throw new InterruptedException(Finished(), options.Cancellation);
        }

        return Finished();
    }

    /// <summary>Runs a variant of a case, once there is memory for it.</summary>
    public static IReadOnlyList<PhaseResult> Simulate(CaseSpec spec, RunOptions options) =>
        MemoryGate.Machine.Run(
            CaseSize.Memory(spec),
            () => Simulation.Run(spec, null, options.Cancellation),
            options.Cancellation
        );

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
}
