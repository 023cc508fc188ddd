namespace IndexSim.Studies;

/// <summary>A run was cancelled. It carries the results that had finished.</summary>
public sealed class InterruptedException(IReadOnlyList<StudyResult> finished, CancellationToken cancellation)
    : OperationCanceledException(cancellation)
{
    public IReadOnlyList<StudyResult> Finished => finished;
}
