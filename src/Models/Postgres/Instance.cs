using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;
using IndexSim.Models.Postgres.Logging;
using IndexSim.Models.Postgres.Vacuuming;

namespace IndexSim.Models.Postgres;

/// <summary>
/// PostgreSQL 15's storage: heaps of row versions under B-trees, a log with page images, and vacuum. It follows the
/// rules of PostgreSQL's source for one client. Freezing, ANALYZE, the background writer and the pages of the catalogs
/// and of the free space and visibility maps are left out. This class holds what all tables share.
/// </summary>
internal sealed class Instance : IStorePart
{
    private readonly NonClusteredBTreeSettings _settings;
    private VersionedTable? _lastOpened;
    private VersionedTable? _writing;
    private long _rowBytes;

    public Instance(BufferPool pool, NonClusteredBTreeSettings settings)
    {
        _settings = settings;
        Pool = pool;
        Store = pool.Store;
        Layout = settings.Pages.Layout;
        Miniature = new PostgresMiniature(Store.Context);
        Checkpointer = new Checkpointer(this);
        Log = new RecordLog(this);
        Autovacuum = new Autovacuum(this);
        Store.RowChanged += _ => FinishWrite();
        pool.Loaded += FinishWrite;
        pool.Loaded += Autovacuum.VacuumLoadedTables;
        Store.Add(this);
    }

    public BufferPool Pool { get; }

    public Store Store { get; }

    public Steps Steps => Store.Context.Steps;

    public TableLayout Layout { get; }

    public HeapSettings Heap => _settings.Heap;

    public RowVersionSettings Versions => _settings.Versions;

    /// <summary>False if a snapshot stays open, so that no version is ever removed.</summary>
    public bool Purges => _settings.Purge;

    public PostgresMiniature Miniature { get; }

    public RecordLog Log { get; }

    public Checkpointer Checkpointer { get; }

    public Autovacuum Autovacuum { get; }

    /// <summary>The transaction that is open. All before it have committed, whichever client began them.</summary>
    public uint Transaction { get; private set; } = 1;

    public long WriteCycle => Checkpointer.WriteCycle(_rowBytes);

    /// <summary>A secondary index belongs to the table that was opened last.</summary>
    public IIndex Open(IndexSpec spec)
    {
        if (spec.IsSecondary && _lastOpened is not null)
        {
            return _lastOpened.AddIndex(spec);
        }

        if (!spec.IsDeclared)
        {
            _lastOpened = null;
            return new KeylessTable(this, spec);
        }

        _lastOpened = new VersionedTable(this, spec, spec.HeapFill ?? Heap.HeapFill);
        return _lastOpened;
    }

    /// <summary>
    /// A workload changes a row index by index, but how the heap stores it depends on all of that. So a table holds its
    /// write back until the row's change is logged, or another call begins.
    /// </summary>
    public void BeginWrite(VersionedTable table)
    {
        FinishWrite();
        _writing = table;
    }

    public void FinishWrite()
    {
        if (_writing is { } table)
        {
            _writing = null;
            table.ApplyWrite();
        }
    }

    /// <summary>Notes the bytes of a row that the workload writes, or of a key that it deletes.</summary>
    public void CountWrite(int bytes) => _rowBytes += Store.IsLoading ? 0 : bytes;

    public void Commit()
    {
        FinishWrite();
        EndTransaction();
        Autovacuum.NoteCommit();
    }

    public void EndTransaction() => Transaction++;

    /// <summary>Whether a version that this transaction replaced or deleted is dead to every reader.</summary>
    public bool IsPast(uint transaction) => Purges && transaction != Transaction;
}
