using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Sqlite;

/// <summary>How a transaction is made atomic. These are SQLite's journal modes.</summary>
public enum JournalMode
{
    /// <summary>Old pages go to a rollback journal, which each commit deletes.</summary>
    Delete,

    /// <summary>Each commit cuts the rollback journal to nothing.</summary>
    Truncate,

    /// <summary>Each commit overwrites the rollback journal's header.</summary>
    Persist,

    /// <summary>The rollback journal is kept in memory, and so does not survive a crash.</summary>
    Memory,

    /// <summary>New pages go to a write-ahead log, from which a checkpoint copies them to the database.</summary>
    Wal,
}

/// <summary>
/// SQLite's design: B-trees in one file, whose full pages share their rows with their siblings, and a journal of whole
/// pages. It leaves out auto-vacuum, memory-mapped reads, and the locks by which readers and a writer hinder each
/// other.
/// </summary>
[Component("btree-journal", "B-trees in one file, with a journal of whole pages and one writer")]
public sealed record SqliteSettings : StoreSettings
{
    public SqliteSettings() => CacheShare = 0.1;

    [Setting("Bytes in a page: a power of two.", Unit.Bytes, Min = 512, Max = 64 * Size.KiB)]
    public int PageSize { get; init; } = 4 * Size.KiB;

    [Setting(
        "Whether rows lie in the tree of their primary key. Otherwise they lie in a tree of integer rowids: "
            + "a key of up to 8 B is the rowid, and a longer one gets an index."
    )]
    public bool WithoutRowid { get; init; }

    [Setting(
        "Bytes in each rowid, which holds seven bits to a byte. By default rows are numbered from the start.",
        Unit.Bytes,
        Min = 1,
        Max = 9
    )]
    public int? RowidSize { get; init; }

    [Setting("Whether old pages go to a rollback journal and how a commit ends that, or new pages to a log (wal).")]
    public JournalMode Journal { get; init; } = JournalMode.Wal;

    [Setting("The commit that takes the log to this many pages runs a checkpoint. 0 is never.", Max = 1e9)]
    public int CheckpointPages { get; init; } = 1000;

    [Setting("Whether files are synced where a crash could otherwise corrupt them, even if sync is not commit.")]
    public bool SyncInOrder { get; init; } = true;

    [Setting("Whether a page that is freed is overwritten with zeros.")]
    public bool SecureDelete { get; init; }

    [Setting("Whether one connection keeps the file locked, so that commits need not count themselves in its header.")]
    public bool ExclusiveLock { get; init; }

    internal override bool HasOneWriter => true;

    internal bool HasLog => Wal && Journal == JournalMode.Wal;

    internal bool SyncsCommits => Sync == SyncPolicy.Commit;

    internal bool Syncs => SyncInOrder || SyncsCommits;

    public override IEnumerable<SettingProblem> Check()
    {
        if (!BitOperations.IsPow2(PageSize))
        {
            yield return new(nameof(PageSize), $"This must be a power of two, and {PageSize} B is not.");
        }
    }

    public override EnginePlanner Planner(DataSettings data) => new SqlitePlanner(this, data);

    public override EngineTextbook Textbook() => new(context => new SqliteFormulas(this, context).All());

    /// <summary>Whether a table with such a primary key needs an index of it, since it cannot be the rowid.</summary>
    internal bool IndexesKeysOf(int keySize) => !WithoutRowid && keySize > sizeof(long);

    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var database = new SqliteDatabase(store, this);
        var writer = new WriterLock(store.Context);
        store.Add(database);
        store.Add(new CycleGauge(store, () => database.Pager.Checkpoints));
        store.Add(writer);
        return spec =>
            database.NeedsKeyIndex(spec)
                ? writer.Guard(new KeyedTable(database, spec))
                : writer.Guard(database.Open(spec));
    }

    private protected override IEnumerable<UnusedSettings> Unused()
    {
        yield return new("the journal holds whole pages", nameof(LogRecordOverhead), nameof(LogCommitOverhead));
        foreach (UnusedSettings unused in base.Unused().Where(one => one.Properties[0] != nameof(LogRecordOverhead)))
        {
            yield return unused;
        }

        if (!Wal)
        {
            yield return new("wal is false", nameof(Journal), nameof(CheckpointPages));
        }
        else if (HasLog)
        {
            yield return new("journal is wal", nameof(ExclusiveLock));
        }
        else
        {
            yield return new("journal is not wal", nameof(CheckpointPages));
        }

        if (SyncsCommits)
        {
            yield return new("sync is commit", nameof(SyncInOrder));
        }

        if (WithoutRowid)
        {
            yield return new("withoutRowid is true", nameof(RowidSize));
        }
    }
}
