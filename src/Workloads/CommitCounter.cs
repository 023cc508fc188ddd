using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Commits for each client once it has made a transaction's worth of writes.</summary>
internal sealed class CommitCounter(IStore store, int clients, int writesPerCommit)
{
    private readonly int[] _uncommitted = new int[clients];

    public void CountWrite(int client)
    {
        _uncommitted[client]++;
        if (_uncommitted[client] == writesPerCommit)
        {
            _uncommitted[client] = 0;
            store.Commit();
        }
    }
}
