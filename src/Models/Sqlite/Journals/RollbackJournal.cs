using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite.Journals;

/// <summary>
/// SQLite's rollback journal, after pager.c. A page's old contents go to the journal, which has to be durable before
/// the page is overwritten in the database. Making the journal void is what commits. Without <c>wal</c> there is no
/// journal, and pages are only overwritten.
/// </summary>
internal sealed class RollbackJournal : IJournal
{
    // The header is padded to a sector. Its first bytes count the records, and some more make it valid.
    private const int HeaderSector = 512;
    private const int RecordCountBytes = 12;
    private const int HeaderBytes = 28;

    // A page number and a checksum.
    private const int RecordOverhead = 8;

    private readonly SqliteSettings _settings;
    private readonly PageFile _database;
    private readonly JournalFile _journal;

    private readonly HashSet<RealPage> _changed = [];
    private bool _hasSpilled;

    public RollbackJournal(Store store, SqliteSettings settings, PageFile database)
    {
        _settings = settings;
        _database = database;
        _journal = new JournalFile(store.Context, settings.Syncs);
        SyncTimer.AddTo(store, database.Sync);
    }

    private bool IsInFile => _settings.Wal && _settings.Journal != JournalMode.Memory;

    public bool BeforeChange(RealPage page, bool hasOldContents)
    {
        if (!_settings.Wal || !_changed.Add(page))
        {
            return false;
        }

        if (IsInFile)
        {
            int header = _journal.Length == 0 ? HeaderSector : 0;
            _journal.Append(header + (hasOldContents ? _settings.PageSize + RecordOverhead : 0));
        }

        // A new page needs only the first header, which has the file's old length.
        return hasOldContents || !_hasSpilled;
    }

    public void PrepareSpills()
    {
        _hasSpilled = true;
        if (IsInFile && _settings.Syncs)
        {
            // The records that follow are counted in a header of their own.
            MakeDurable();
            _journal.Append(HeaderSector);
        }
    }

    public void Spill(RealPage page)
    {
        _database.Queue(page);
        _database.Write(Cause.Eviction);
    }

    public void Add(RealPage page) => _database.Queue(page);

    public void Commit()
    {
        _changed.Clear();
        _hasSpilled = false;
        if (IsInFile)
        {
            MakeDurable();
        }

        _database.Write(Cause.Checkpoint);
        if (_settings.Syncs)
        {
            _database.Sync();
        }

        if (IsInFile)
        {
            MakeVoid();
        }
    }

    private void MakeDurable()
    {
        // With full syncing, the records are durable before the header that counts them.
        if (_settings.SyncsCommits)
        {
            _journal.Sync();
        }

        if (_settings.Syncs)
        {
            _journal.OverwriteHeader(RecordCountBytes);
        }

        _journal.Sync();
    }

    private void MakeVoid()
    {
        if (_settings.Journal == JournalMode.Truncate)
        {
            _journal.Truncate();
            if (_settings.SyncsCommits)
            {
                _journal.Sync();
            }
        }
        else if (_settings.Journal == JournalMode.Persist || _settings.ExclusiveLock)
        {
            _journal.Rewind();
            _journal.OverwriteHeader(HeaderBytes);
            _journal.Sync();
        }
        else
        {
            _journal.Truncate();
        }
    }
}
