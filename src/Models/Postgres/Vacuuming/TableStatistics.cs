using IndexSim.Models.Postgres.Heaps;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>What autovacuum knows of one table.</summary>
internal sealed class TableStatistics(Autovacuum autovacuum, VersionHeap heap)
{
    private long _liveRows;

    public VersionHeap Heap => heap;

    /// <summary>Old versions and dead line pointers.</summary>
    public long DeadRows { get; set; }

    public long InsertedRows { get; private set; }

    /// <summary>The rows that the last vacuum counted.</summary>
    public long KnownRows { get; private set; }

    /// <summary>Whether the open transaction has changed the table.</summary>
    public bool IsChanged { get; set; }

    /// <summary>Whether it is being vacuumed, or waits for a worker.</summary>
    public bool IsTaken { get; set; }

    public void CountInsert()
    {
        _liveRows++;
        InsertedRows++;
        autovacuum.NoteChange(this);
    }

    public void CountUpdate()
    {
        DeadRows++;
        autovacuum.NoteChange(this);
    }

    public void CountDelete()
    {
        _liveRows--;
        CountUpdate();
    }

    /// <summary>As in PostgreSQL 15, what happened behind the vacuum while it ran is forgotten.</summary>
    public void CountVacuum()
    {
        DeadRows = 0;
        InsertedRows = 0;
        KnownRows = _liveRows;
        IsTaken = false;
    }
}
