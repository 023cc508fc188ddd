using IndexSim.Referee.Engines.Sql;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>
/// Reads the server's counters for the workload's tables and indexes. Its queries name each relation by number, so they
/// read no catalog and take no frames from the pool.
/// </summary>
internal sealed class PostgresStatistics
{
    // Longer than the checkpointer's nap, after which it reports what has been written.
    private static readonly TimeSpan ReportInterval = TimeSpan.FromMilliseconds(150);

    private readonly SqlSession _client;
    private readonly SqlSession _monitor;
    private readonly string _relations;
    private readonly bool _syncsCommits;
    private long _vacuumReads;
    private long _truncatedPages;

    /// <param name="client">The workload's connection.</param>
    /// <param name="monitor">Another, which is never in a transaction.</param>
    /// <param name="relations">The numbers of the tables and indexes.</param>
    public PostgresStatistics(SqlSession client, SqlSession monitor, IEnumerable<long> relations)
    {
        _client = client;
        _monitor = monitor;
        _relations = $"unnest('{{{string.Join(',', relations)}}}'::oid[]) AS r";
        _syncsCommits = monitor.Scalar<string>("SHOW synchronous_commit") != "off";
    }

    /// <summary>The pages in the tables and indexes, without their free space and visibility maps.</summary>
    public long Pages => Sum("pg_relation_size(r)") / PostgresOptions.PageSize;

    private long MapPages => Sum("pg_relation_size(r, 'fsm') + pg_relation_size(r, 'vm')") / PostgresOptions.PageSize;

    private long Misses => Sum("pg_stat_get_blocks_fetched(r) - pg_stat_get_blocks_hit(r)");

    /// <summary>Has the workload's connection hand in its counts, which it does outside a transaction.</summary>
    public void FlushClient() => _client.Execute("SELECT pg_stat_force_next_flush()");

    /// <summary>Runs a vacuum, and keeps its reads apart from the workload's.</summary>
    public void Vacuum(string table)
    {
        long missesBefore = Misses;
        long pagesBefore = Pages;
        _monitor.Execute($"VACUUM (PROCESS_TOAST false) {table}");
        _monitor.Execute("SELECT pg_stat_force_next_flush()");
        _vacuumReads += Misses - missesBefore;
        _truncatedPages += pagesBefore - Pages;
    }

    public Counters Read()
    {
        FlushClient();

        // The server counts each page that is added to a file as both a miss and a write.
        long added = Pages + _truncatedPages;
        long pageWrites = SettledWrites() - added - MapPages;
        return new Counters
        {
            Reads = Misses - _vacuumReads - added,
            PageWrites = pageWrites,
            DataBytesWritten = pageWrites * PostgresOptions.PageSize,
            LogBytesWritten = LogBytes(),
        };
    }

    private long Sum(string figure) => _monitor.Scalar<long>($"SELECT sum({figure}) FROM {_relations}");

    // A sync writes whole pages of the log, so the last one is written again the next time.
    private long LogBytes()
    {
        long logged = _monitor.Scalar<long>("SELECT pg_current_wal_insert_lsn() - '0/0'");
        long syncs = _syncsCommits ? _monitor.Scalar<long>("SELECT wal_sync FROM pg_stat_get_wal()") : 0;
        return logged + (syncs * PostgresOptions.PageSize);
    }

    // The checkpointer reports everyone's writes, but only when it wakes. Reloading the configuration wakes it.
    private long SettledWrites()
    {
        const string Query = """
            SELECT pg_stat_get_bgwriter_buf_written_checkpoints() + pg_stat_get_bgwriter_buf_written_clean()
                + pg_stat_get_buf_written_backend()
            """;
        long writes = -1;
        long before;
        do
        {
            before = writes;
            _monitor.Execute("SELECT pg_reload_conf()");
            Thread.Sleep(ReportInterval);
            writes = _monitor.Scalar<long>(Query);
        } while (writes != before);

        return writes;
    }
}
