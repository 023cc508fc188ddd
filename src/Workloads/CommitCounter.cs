using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Commits for each client once it has made a transaction's worth of writes.</summary>
internal sealed class CommitCounter(IStore store, int clients, int writesPerCommit)
{
    private readonly int[] _uncommitted = new int[clients];

    public void CountWrite(int client)
    {
        // Where transactions cannot overlap, all writes belong to the one that is open.
        int writer = store.HasOneWriter ? 0 : client;
        _uncommitted[writer]++;
        if (_uncommitted[writer] == writesPerCommit)
        {
            _uncommitted[writer] = 0;
            store.Commit();
        }
    }
}
