using IndexSim.Core;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Jobs;

/// <summary>
/// Takes slices of another thread's job. For a compaction that is a subcompaction. For a flush it stands for a thread
/// that flushes the next memtable, which comes to the same rate.
/// </summary>
/// <param name="owner">The thread whose jobs it shares.</param>
/// <param name="number">Its place among the threads of a job, of which the owner is 0.</param>
/// <param name="steps">Where it notes its work.</param>
internal sealed class HelperThread(MergeWorker owner, int number, Steps steps) : IWorker
{
    public string Pool => owner.Flushes ? "flush" : "subcompaction";

    /// <summary>The end of its latest slice.</summary>
    public Token Done { get; private set; }

    public bool Work()
    {
        if (number >= owner.ThreadsWanted || !owner.PlaySlice())
        {
            return false;
        }

        Done = steps.Mark();
        return true;
    }
}
