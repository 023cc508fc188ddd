using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Commits for each client once it has made a transaction's worth of writes.</summary>
internal sealed class CommitCounter(IStore store, Steps steps, int clients, int writesPerCommit)
{
    private readonly int[] _uncommitted = new int[clients];

    /// <param name="client">Who wrote.</param>
    /// <param name="statements">How many statements the write took.</param>
    public void CountWrite(int client, double statements = 1)
    {
        // Where transactions cannot overlap, all writes belong to the one that is open.
        int writer = store.HasOneWriter ? 0 : client;
        _uncommitted[writer]++;
        if (_uncommitted[writer] == writesPerCommit)
        {
            _uncommitted[writer] = 0;
            // A statement on its own commits itself.
            if (Math.Round(statements * writesPerCommit) > 1)
            {
                steps.BracketTransaction();
            }

            store.Commit();
        }
    }
}
