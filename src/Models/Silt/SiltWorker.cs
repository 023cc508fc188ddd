using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Silt;

/// <summary>
/// A thread that streams some of a partition's stores into a new one, which replaces them after the last slice.
/// </summary>
internal abstract class SiltWorker(SiltEngine engine) : IWorker
{
    private readonly StreamJob _job = new();
    private SiltPartition? _partition;
    private double _comparisons;

    public abstract string Pool { get; }

    protected SiltEngine Engine => engine;

    public bool Work()
    {
        if (_partition is null)
        {
            if ((_partition = Pick()) is null)
            {
                return false;
            }

            _job.Clear();
            _comparisons = Start(_partition);
        }

        if (!_job.PlaySlice(engine.Store.Context, _comparisons))
        {
            Finish(_partition);
            _partition = null;
            engine.Store.Context.Background.Wake();
        }

        return true;
    }

    protected void Read(IFile file, long bytes) => _job.Reads.Add(new Transfer(file, bytes, bytes, Codec.None));

    protected void Write(IFile file, long bytes, Cause cause) =>
        _job.Writes.Add(new Transfer(file, bytes, bytes, Codec.None, cause));

    protected abstract SiltPartition? Pick();

    /// <summary>Lists the job's reads and writes, and returns its comparisons.</summary>
    protected abstract double Start(SiltPartition partition);

    protected abstract void Finish(SiltPartition partition);
}
