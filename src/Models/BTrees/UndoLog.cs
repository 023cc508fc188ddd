using IndexSim.Core;
using IndexSim.Models.InnoDb;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>
/// Old versions of rows, in pages of the buffer pool, and the thread that purges them, as in MariaDB 10.11.
/// Transactions use the rollback segments in turn. One goes on in its segment's last page, if that was left with room.
/// Purge removes the entries that deletes have marked, and then frees the undo pages, so that most are never written.
/// </summary>
internal sealed class UndoLog : IStorePart, IWorker
{
    // Entries or transactions purged before time is allowed to pass.
    private const int Slice = 8;
    private const int NoPage = -1;

    // An insert's record has its type, two numbers and the key's length, between two links that are not logged.
    private const int InsertOverhead = 8;
    private const int Links = 4;

    // InnoDB's TRX_UNDO_PAGE_REUSE_LIMIT.
    private const double ReusedBelow = 0.75;

    private readonly Store _store;
    private readonly UndoSettings _settings;
    private readonly PagedFile _file;
    private readonly SpaceMap _map;
    private readonly bool _purges;
    private readonly int _usable;
    private readonly long _batch;
    private readonly double _shareOfReleases;
    private readonly Segment[] _segments;
    private readonly Queue<MarkedEntry> _marked = new();
    private readonly Queue<int> _fullPages = new();
    private readonly FreedUndoPages _freed;
    private readonly Queue<Transaction> _history = new();

    // Purged transactions are used again, so that a steady state allocates nothing.
    private readonly Stack<Transaction> _spare = new();
    private readonly UndoMiniature? _miniature;
    private (IPurgeable? Table, long Key) _lastRow;
    private int _current;
    private int _lastKept;

    private Transaction? _open;

    // The rows that have changed since purge was last started, and the transactions that it has yet to do.
    private long _rows;
    private int _due;
    private double _releasesOwed;
    private bool _mustReadHeaders;

    // The undo of a purge that has fallen behind would grow without end. Here a transaction that is still due when the
    // next batch starts gives up its pages, and only its entries wait.
    private int _overdue;
    private long _lateEntries;

    public UndoLog(BufferPool pool, UndoSettings settings, bool purges)
    {
        _store = pool.Store;
        _settings = settings;
        _purges = purges;
        _usable = pool.Settings.UsableBytes;
        _file = pool.CreateFile(PageUse.Undo, pool.Settings.Layout with { KeepsFreedPages = true });
        _map = new SpaceMap(pool);
        _segments =
        [
            .. Enumerable
                .Range(0, (int)pool.Miniature.UndoSegments(settings))
                .Select(_ => new Segment(_file.Allocate())),
        ];
        _batch = pool.Miniature.PurgeBatch(settings);
        _freed = new FreedUndoPages(pool, _file);
        _shareOfReleases = pool.Miniature.ShareOfUndoReleases(settings);
        if (!pool.Miniature.IsFullSize)
        {
            _miniature = new UndoMiniature(_store.Context, _store.Cache, settings);
            _store.Cache.Evicting += _ => KeepNextSegment();
        }

        _store.Add(this);
        _store.Opened += Start;
        for (int thread = 0; thread < settings.PurgeThreads; thread++)
        {
            _store.Context.Background.Add(this);
        }
    }

    public string Pool => "purge";

    /// <summary>
    /// Notes how to take back a write to a row. For an insert, which has no <paramref name="oldBytes"/>, the key is
    /// enough.
    /// </summary>
    public void Record(IPurgeable table, long key, int keySize, int? oldBytes)
    {
        _lastRow = (table, key);
        _rows++;
        Segment segment = _segments[_current];
        _open ??= Begin(segment);

        int overhead = oldBytes is null ? InsertOverhead : _settings.UndoRowOverhead;
        _store.Log.Record(keySize + (oldBytes ?? 0) + Math.Max(0, overhead - Links));
        _miniature?.UsePage();

        // A record that does not fit starts a new page, and only one that is longer than a page takes several.
        double bytes = keySize + (oldBytes is { } old ? _settings.RowBytes(old) : InsertOverhead);
        for (; bytes > 0; bytes -= _usable)
        {
            double part = Math.Min(bytes, _usable);
            if (segment.Used + part > _usable)
            {
                AddPage(_open);
            }

            segment.Used += part;
            Change(segment.Page);
        }
    }

    /// <summary>
    /// Queues a marked entry or an old value. A secondary entry checks the row that was last written.
    /// </summary>
    public void PurgeLater(IPurgeable owner, long key, bool checksRow)
    {
        if (_purges && _open is not null)
        {
            _open.Entries++;
            _marked.Enqueue(new MarkedEntry(owner, key, checksRow ? _lastRow.Table : null, _lastRow.Key));
        }
    }

    public void Commit()
    {
        if (_open is null)
        {
            return;
        }

        End(_open);
        _freed.FollowCheckpoint();
        _open = null;
        _current = (_current + 1) % _segments.Length;
        if (_purges && _rows >= _batch)
        {
            _rows = 0;
            _overdue = _due;
            _due = _history.Count;
            _store.Context.Background.Wake();
        }
    }

    public bool Work()
    {
        if (_mustReadHeaders)
        {
            _mustReadHeaders = false;
            ReadHeaders();
            return true;
        }

        int done = 0;
        for (; done < Slice && (_due > 0 || _lateEntries > 0); done++)
        {
            PurgeNext();
        }

        return done > 0;
    }

    private Transaction Begin(Segment segment)
    {
        ReloadAsAtFullSize(segment);
        if (segment.Page == NoPage)
        {
            // The new page starts a segment of the file, which takes as much of its map again.
            Change(segment.Header);
            NewPage(segment);
            _map.Change();
        }

        segment.Used += _settings.UndoTransactionOverhead;
        Transaction transaction = _spare.TryPop(out Transaction? spare) ? spare : new Transaction(segment);
        transaction.Start(segment);
        return transaction;
    }

    // The transaction joins its segment's history, which is a list that runs through the transactions' headers.
    private void End(Transaction transaction)
    {
        Segment segment = transaction.Segment;
        bool hasGrown = segment.Page != transaction.FirstPage;
        Change(segment.Header);
        _file.Modify(transaction.FirstPage);
        if (segment.NewestPage != NoPage)
        {
            _file.Modify(segment.NewestPage);
        }

        if (hasGrown || segment.Used >= ReusedBelow * _usable)
        {
            LeavePage(transaction);
        }

        segment.NewestPage = transaction.FirstPage;
        if (_purges)
        {
            segment.Unpurged++;
            _history.Enqueue(transaction);
        }
        else
        {
            _spare.Push(transaction);
        }
    }

    private void AddPage(Transaction transaction)
    {
        LeavePage(transaction);
        Change(transaction.FirstPage);
        NewPage(transaction.Segment);
    }

    private void NewPage(Segment segment)
    {
        _map.Change();
        segment.Page = _freed.Allocate();
        segment.Used = 0;
        _miniature?.ReplacePage();
    }

    // The page is freed when this transaction is purged, since it is the last that wrote there.
    private void LeavePage(Transaction transaction)
    {
        if (_purges)
        {
            _fullPages.Enqueue(transaction.Segment.Page);
            transaction.FullPages++;
        }

        transaction.Segment.Page = NoPage;
    }

    private void PurgeNext()
    {
        if (_overdue > 0)
        {
            _overdue--;
            AddToBacklog(_history.Peek().Entries);
            Release(_history.Peek());
        }
        else if (_lateEntries > 0)
        {
            AddToBacklog(-1);
            PurgeEntry();
        }
        else if (_history.Peek() is { Entries: > 0 } transaction)
        {
            transaction.Entries--;
            PurgeEntry();
        }
        else
        {
            Release(_history.Peek());
        }
    }

    private void AddToBacklog(int entries)
    {
        _lateEntries += entries;
        _store.Context.Steps.Count(Counter.PurgeBacklog, entries);
    }

    private void PurgeEntry()
    {
        MarkedEntry entry = _marked.Dequeue();
        entry.Table?.ReadRow(entry.Row);
        entry.Owner.Purge(entry.Key);
    }

    // The transaction leaves the history. Purge holds on to an undo page for as long as it has transactions there.
    private void Release(Transaction transaction)
    {
        Segment segment = transaction.Segment;
        Change(segment.Header);
        _file.Pin(transaction.FirstPage);
        _file.Modify(transaction.FirstPage);
        _store.Log.Append(_settings.PurgeLogOverhead);
        for (int i = 0; i < transaction.FullPages; i++)
        {
            Free(_fullPages.Dequeue());
        }

        segment.Unpurged--;
        if (segment.Unpurged == 0)
        {
            segment.NewestPage = NoPage;
            _file.Unpin(transaction.FirstPage);
            ReleaseIfIdle(segment);
        }

        _spare.Push(_history.Dequeue());
        _due--;
        _mustReadHeaders |= _due == 0;
    }

    // The server reads every header when it starts, and makes as many for temporary tables, which are never used.
    private void Start()
    {
        foreach (Segment segment in _segments)
        {
            _file.Preload(segment.Header);
        }

        long firstId = _store.Cache.NewIds();
        for (int header = 0; header < _segments.Length; header++)
        {
            _store.Cache.Add(firstId + header, _file.CachedSize);
        }
    }

    // Purge looks at every segment after each of its runs.
    private void ReadHeaders()
    {
        foreach (Segment segment in _segments)
        {
            _file.Read(segment.Header);
        }
    }

    // A page with room is freed too once its last transaction is purged.
    private void ReleaseIfIdle(Segment segment)
    {
        if (segment.Page == NoPage || _open?.Segment == segment)
        {
            return;
        }

        _releasesOwed += _shareOfReleases;
        if (_releasesOwed >= 1)
        {
            _releasesOwed--;
            Free(segment.Page);
            segment.Page = NoPage;
        }
    }

    private void Free(int page)
    {
        _map.Change();
        _freed.Add(page);
    }

    private void ReloadAsAtFullSize(Segment segment)
    {
        (bool header, bool page) = _miniature?.Begin() ?? default;
        if (header)
        {
            _file.Reload(segment.Header);
        }

        if (page && segment.Page != NoPage)
        {
            _file.Reload(segment.Page);
        }
    }

    // In a miniature, the segments' pages never leave the pool.
    private void KeepNextSegment()
    {
        _lastKept = (_lastKept + 1) % _segments.Length;
        Segment segment = _segments[_lastKept];
        _file.Touch(segment.Header);
        if (segment.Page != NoPage)
        {
            _file.Touch(segment.Page);
        }
    }

    private void Change(int page)
    {
        _file.Read(page);
        _file.Modify(page);
    }

    /// <summary>An entry to purge. One in a secondary index also names the table and the row that it is for.</summary>
    private readonly record struct MarkedEntry(IPurgeable Owner, long Key, IPurgeable? Table, long Row);

    private sealed class Transaction(Segment segment)
    {
        public Segment Segment { get; private set; } = segment;

        /// <summary>The undo page that has its header.</summary>
        public int FirstPage { get; private set; }

        /// <summary>How many of the queued entries are its own.</summary>
        public int Entries { get; set; }

        /// <summary>How many of the queued pages are its own.</summary>
        public int FullPages { get; set; }

        public void Start(Segment segment)
        {
            Segment = segment;
            FirstPage = segment.Page;
            Entries = 0;
            FullPages = 0;
        }
    }

    private sealed class Segment(int header)
    {
        public int Header => header;

        /// <summary>The page that the next record goes to, and the bytes in use there.</summary>
        public int Page { get; set; } = NoPage;

        public double Used { get; set; }

        /// <summary>The first page of the last transaction that committed, until that is purged.</summary>
        public int NewestPage { get; set; } = NoPage;

        /// <summary>The transactions in its history.</summary>
        public int Unpurged { get; set; }
    }
}
