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

    /// <summary>
    /// For the simulations within one of a study's cases, which share the threads with its other cases.
    /// </summary>
    internal RunOptions Within(Study study) =>
        this with
        {
            Jobs = Math.Max(1, Jobs / Math.Max(1, study.CasesOf(Shard).DistinctBy(study.KeyOf).Count())),
        };
}
