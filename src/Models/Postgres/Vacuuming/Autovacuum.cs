using IndexSim.Core;
using IndexSim.Models.Postgres.Heaps;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>
/// Hands a table to a vacuum worker once it is past one of its thresholds. With a clock, that is seen after a nap, and
/// without one it is seen at the commit.
/// </summary>
internal sealed class Autovacuum
{
    // The default of autovacuum_max_workers.
    private const int Workers = 3;

    private readonly Instance _instance;
    private readonly long _deadThreshold;
    private readonly long _insertThreshold;
    private readonly bool _isOn;
    private readonly List<TableStatistics> _tables = [];
    private readonly List<TableStatistics> _changed = [];
    private readonly Queue<TableStatistics> _due = new();
    private readonly List<VacuumWorker> _workers = [];

    public Autovacuum(Instance instance)
    {
        _instance = instance;
        _deadThreshold = instance.Pool.Miniature.VacuumThreshold(instance.Heap);
        _insertThreshold = instance.Miniature.Rows(instance.Versions.VacuumInsertThreshold);
        _isOn = instance.Heap.Vacuum && instance.Purges;
        Background background = instance.Store.Context.Background;
        for (int worker = 0; _isOn && worker < Workers; worker++)
        {
            _workers.Add(new VacuumWorker(instance, _due));
            background.Add(_workers[^1]);
        }

        if (_isOn)
        {
            background.Every(instance.Store.Miniature.Timer(instance.Versions.Pace.VacuumNaptime), StartIfDue);
        }
    }

    public int Running => _workers.Count(static worker => worker.IsRunning);

    public TableStatistics Watch(VersionHeap heap)
    {
        _tables.Add(new TableStatistics(this, heap));
        return _tables[^1];
    }

    public void NoteChange(TableStatistics table)
    {
        if (!table.IsChanged)
        {
            table.IsChanged = true;
            _changed.Add(table);
        }
    }

    public void NoteCommit()
    {
        if (!_instance.Steps.IsTimed)
        {
            StartIfDue();
        }
    }

    private void StartIfDue()
    {
        foreach (TableStatistics table in _changed)
        {
            table.IsChanged = false;
            if (_isOn && !table.IsTaken && !_instance.Store.IsLoading && IsDue(table))
            {
                table.IsTaken = true;
                _due.Enqueue(table);
                _instance.Store.Context.Background.Wake();
            }
        }

        _changed.Clear();
    }

    /// <summary>A load ends with a vacuum, even if none follows. Its rows then need no hints from readers.</summary>
    public void VacuumLoadedTables()
    {
        _instance.EndTransaction();
        var worker = new VacuumWorker(_instance, new Queue<TableStatistics>(_tables));
        while (worker.Work()) { }
    }

    private bool IsDue(TableStatistics table)
    {
        RowVersionSettings versions = _instance.Versions;
        double mostDead = _deadThreshold + (_instance.Heap.VacuumScaleFactor * table.KnownRows);
        double mostInserted = _insertThreshold + (versions.VacuumInsertScaleFactor * table.KnownRows);
        return table.DeadRows > mostDead || (versions.VacuumAfterInserts && table.InsertedRows > mostInserted);
    }
}
