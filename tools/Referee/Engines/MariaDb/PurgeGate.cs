namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>
/// Makes purge repeatable. The server would start it each second, and run it beside the client. It is paused instead,
/// until it is let through between two transactions. An open snapshot would hold it back too, but purge would still
/// read every rollback segment each second, and those reads would pass for the client's.
/// </summary>
internal sealed class PurgeGate
{
    private readonly MariaDbSession _session;
    private readonly CancellationToken _cancellation;

    public PurgeGate(MariaDbSession session, CancellationToken cancellation)
    {
        _session = session;
        _cancellation = cancellation;
        _session.Execute("CREATE TABLE gate (k INT PRIMARY KEY) ENGINE=InnoDB");
        WaitAndPause(() => { });
    }

    /// <summary>The pages that purge has read. They are not the client's misses.</summary>
    public long Reads { get; private set; }

    /// <summary>Returns when every committed transaction has been purged.</summary>
    public void LetThrough(Action whileWaiting)
    {
        long before = _session.Status("Innodb_buffer_pool_reads");
        _session.Execute("UNLOCK TABLES");
        WaitAndPause(whileWaiting);
        Reads += _session.Status("Innodb_buffer_pool_reads") - before;
    }

    private void WaitAndPause(Action whileWaiting)
    {
        while (_session.Status("Innodb_history_list_length") > 0)
        {
            _cancellation.ThrowIfCancellationRequested();

            // Asking for the status wakes purge.
            _session.Query("SHOW ENGINE INNODB STATUS");
            Thread.Sleep(millisecondsTimeout: 10);
            whileWaiting();
        }

        // Purge is paused for as long as any table is held for export.
        _session.Execute("FLUSH TABLES gate FOR EXPORT");
    }
}
