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
    // Entries or pages purged before time is allowed to pass.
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
    private readonly bool _purges;
    private readonly int _usable;
    private readonly long _batch;
    private readonly double _shareOfReleases;
    private readonly Segment[] _segments;
    private readonly Queue<MarkedEntry> _marked = new();
    private readonly Queue<(Segment Segment, int Page)> _fullPages = new();
    private readonly UndoMiniature? _miniature;
    private (IPurgeable? Table, long Key) _lastRow;
    private int _current;
    private int _lastKept;

    // The page that has the header of the open transaction.
    private int _firstPage = NoPage;

    // What has gathered since purge was last started, and what that run has yet to do.
    private long _rows;
    private int _transactions;
    private Backlog _due;
    private double _releasesOwed;

    public UndoLog(BufferPool pool, UndoSettings settings, bool purges)
    {
        _store = pool.Store;
        _settings = settings;
        _purges = purges;
        _usable = pool.Settings.UsableBytes;
        _file = pool.CreateFile(PageUse.Undo, pool.Settings.Layout with { KeepsFreedPages = true });
        _segments = [.. Enumerable.Range(0, (int)pool.Miniature.UndoSegments(settings)).Select(_ => new Segment(_file.Allocate()))];
        _batch = pool.Miniature.PurgeBatch(settings);
        _shareOfReleases = pool.Miniature.ShareOfUndoReleases(settings);
        if (!pool.Miniature.IsFullSize)
        {
            _miniature = new UndoMiniature(_store.Context, _store.Cache, settings);
            _store.Cache.Evicting += _ => KeepNextSegment();
        }

        _store.Add(this);
        _store.Context.Background.Add(this);
    }

    public string Pool => "purge";

    private bool IsInTransaction => _firstPage != NoPage;

    /// <summary>
    /// Notes how to take back a write to a row. For an insert, which has no <paramref name="oldBytes"/>, the key is
    /// enough.
    /// </summary>
    public void Record(IPurgeable table, long key, int keySize, int? oldBytes)
    {
        _lastRow = (table, key);
        _rows++;
        Segment segment = _segments[_current];
        if (!IsInTransaction)
        {
            Begin(segment);
        }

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
                AddPage(segment);
            }

            segment.Used += part;
            Change(segment.Page);
        }
    }

    /// <summary>Queues a marked entry or an old value. A secondary entry checks the row that was last written.</summary>
    public void PurgeLater(IPurgeable owner, long key, bool checksRow)
    {
        if (_purges)
        {
            _marked.Enqueue(new MarkedEntry(owner, key, checksRow ? _lastRow.Table : null, _lastRow.Key));
        }
    }

    public void Commit()
    {
        if (!IsInTransaction)
        {
            return;
        }

        End(_segments[_current]);
        _current = (_current + 1) % _segments.Length;
        if (_purges && _rows >= _batch)
        {
            StartPurge();
        }
    }

    public bool Work()
    {
        if (_due == default)
        {
            return false;
        }

        for (int i = 0; i < Slice && _due != default; i++)
        {
            PurgeNext();
        }

        return true;
    }

    private void Begin(Segment segment)
    {
        ReloadAsAtFullSize(segment);
        if (segment.Page == NoPage)
        {
            // Making a segment of the file logs about as much again as taking its page.
            Change(segment.Header);
            NewPage(segment);
            _store.Log.Append(Redo.Page);
        }

        _firstPage = segment.Page;
        segment.Used += _settings.UndoTransactionOverhead;
        segment.IsPurged = false;
    }

    // The transaction joins its segment's history, which is a list that runs through the transactions' headers.
    private void End(Segment segment)
    {
        Change(segment.Header);
        if (_firstPage != segment.Page)
        {
            Change(_firstPage);
            LeaveToPurge(segment, _firstPage);
        }

        if (segment.Newest != NoPage && segment.Newest != _firstPage)
        {
            Change(segment.Newest);
        }

        if (_firstPage != segment.Page || segment.Used >= ReusedBelow * _usable)
        {
            LeaveToPurge(segment, segment.Page);
            segment.Page = NoPage;
        }

        segment.Newest = _firstPage;
        _firstPage = NoPage;
        _transactions += _purges ? 1 : 0;
    }

    private void AddPage(Segment segment)
    {
        if (segment.Page != _firstPage)
        {
            LeaveToPurge(segment, segment.Page);
        }

        Change(_firstPage);
        NewPage(segment);
    }

    private void NewPage(Segment segment)
    {
        segment.Page = _file.Allocate();
        segment.Used = 0;
        _store.Log.Append(Redo.Page);
        _miniature?.ReplacePage();
    }

    private void LeaveToPurge(Segment segment, int page)
    {
        if (_purges)
        {
            _fullPages.Enqueue((segment, page));
        }
    }

    private void StartPurge()
    {
        _releasesOwed += _shareOfReleases;
        bool releases = _releasesOwed >= 1;
        _releasesOwed -= releases ? 1 : 0;
        if (releases)
        {
            Array.ForEach(_segments, segment => segment.IsPurged = true);
        }

        int segments = releases ? _segments.Length : _due.Segments;
        _due = new Backlog(_marked.Count, _fullPages.Count, segments, _due.Transactions + _transactions);
        _rows = 0;
        _transactions = 0;
        _store.Context.Background.Wake();
    }

    private void PurgeNext()
    {
        if (_due.Entries > 0)
        {
            _due.Entries--;
            MarkedEntry entry = _marked.Dequeue();
            entry.Table?.ReadRow(entry.Row);
            entry.Owner.Purge(entry.Key);
        }
        else if (_due.Pages > 0)
        {
            _due.Pages--;
            (Segment segment, int page) = _fullPages.Dequeue();
            Free(segment, page);
        }
        else if (_due.Segments > 0)
        {
            _due.Segments--;
            Release(_segments[_due.Segments]);
        }
        else
        {
            _due.Transactions--;
            _store.Log.Append(_settings.PurgeLogOverhead);
        }
    }

    // A page with room is freed too, unless a transaction has come to it since purge started.
    private void Release(Segment segment)
    {
        if (segment.IsPurged && segment.Page != NoPage)
        {
            Free(segment, segment.Page);
            segment.Page = NoPage;
        }
    }

    private void Free(Segment segment, int page)
    {
        _file.Read(page);
        Change(segment.Header);
        _file.Free(page);
        _store.Log.Append(Redo.Page);
        segment.Newest = segment.Newest == page ? NoPage : segment.Newest;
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

    private record struct Backlog(int Entries, int Pages, int Segments, int Transactions);

    private sealed class Segment(int header)
    {
        public int Header => header;

        /// <summary>The page that the next record goes to, and the bytes in use there.</summary>
        public int Page { get; set; } = NoPage;

        public double Used { get; set; }

        /// <summary>The page with the header of the last transaction, until that is purged.</summary>
        public int Newest { get; set; } = NoPage;

        public bool IsPurged { get; set; }
    }
}
