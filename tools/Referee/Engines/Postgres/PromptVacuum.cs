using IndexSim.Referee.Engines.Sql;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>
/// Stands in for the autovacuum launcher, which looks at the tables by the wall clock. This applies the same thresholds
/// to the same counters, and looks more often as one comes near. The workload waits while a vacuum runs.
/// </summary>
internal sealed class PromptVacuum
{
    // A look costs as much as a few dozen statements.
    private const int FewestOperationsBetweenLooks = 10;
    private const int MostOperationsBetweenLooks = 500;

    private readonly SqlSession _monitor;
    private readonly PostgresStatistics _statistics;
    private readonly Table[] _tables;
    private readonly (double Rows, double Share) _dead;
    private readonly (double Rows, double Share) _inserted;
    private int _operations;
    private double _nextLook = FewestOperationsBetweenLooks;
    private bool _hasCommitted;

    /// <param name="monitor">A connection that is never in a transaction.</param>
    /// <param name="statistics">The server's counters.</param>
    /// <param name="heaps">The numbers of the tables, TOAST tables included.</param>
    public PromptVacuum(SqlSession monitor, PostgresStatistics statistics, IEnumerable<long> heaps)
    {
        _monitor = monitor;
        _statistics = statistics;
        _tables = [.. heaps.Select(heap => new Table(heap) { KnownRows = KnownRows(heap) })];
        _dead = (Setting("threshold"), Setting("scale_factor"));
        _inserted = (Setting("insert_threshold"), Setting("insert_scale_factor"));
    }

    public void NoteCommit() => _hasCommitted = true;

    public void EndOperation(bool isInTransaction)
    {
        _operations++;
        if (isInTransaction || !_hasCommitted || _operations < _nextLook)
        {
            return;
        }

        _statistics.FlushClient();
        double operationsLeft = _tables.Min(Look);
        _nextLook = Math.Clamp(operationsLeft / 2, FewestOperationsBetweenLooks, MostOperationsBetweenLooks);
        _operations = 0;
        _hasCommitted = false;
    }

    private static double Limit((double Rows, double Share) rule, Table table) =>
        rule.Rows < 0 ? double.PositiveInfinity : rule.Rows + (rule.Share * table.KnownRows);

    // Vacuums a table that is due. Returns the operations until it will be, at the pace since the last look.
    private double Look(Table table)
    {
        object[] counts = _monitor.Query(
            $"SELECT pg_stat_get_dead_tuples({table.Number}), pg_stat_get_ins_since_vacuum({table.Number})"
        )[0];
        (long dead, long inserted) = ((long)counts[0], (long)counts[1]);
        double deadLeft = Limit(_dead, table) - dead;
        double insertsLeft = Limit(_inserted, table) - inserted;
        if (deadLeft < 0 || insertsLeft < 0)
        {
            _statistics.Vacuum(_monitor.Scalar<string>($"SELECT {table.Number}::regclass::text"));
            table.KnownRows = KnownRows(table.Number);
            (table.Dead, table.Inserted) = (0, 0);
            return 0;
        }

        double intervalsLeft = Math.Min(
            deadLeft / Math.Max(1, dead - table.Dead),
            insertsLeft / Math.Max(1, inserted - table.Inserted)
        );
        (table.Dead, table.Inserted) = (dead, inserted);
        return intervalsLeft * _operations;
    }

    private double KnownRows(long heap) =>
        _monitor.Scalar<double>($"SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = {heap}");

    private double Setting(string name) => _monitor.Scalar<double>($"SHOW autovacuum_vacuum_{name}");

    /// <summary>A table's counters at the last look.</summary>
    private sealed record Table(long Number)
    {
        public double KnownRows { get; set; }

        public long Dead { get; set; }

        public long Inserted { get; set; }
    }
}
