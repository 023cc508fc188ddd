using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>
/// Old versions of rows, in pages of the buffer pool, and the thread that purges the entries that deletes have marked.
/// </summary>
internal sealed class UndoLog : IStorePart, IWorker
{
    // Entries purged before time is allowed to pass.
    private const int Slice = 8;

    private readonly Store _store;
    private readonly UndoSettings _settings;
    private readonly PagedFile _file;
    private readonly bool _purges;
    private readonly int _usable;
    private readonly long _batch;
    private readonly Segment[] _segments;
    private readonly Queue<MarkedEntry> _marked = new();
    private readonly UndoMiniature? _miniature;
    private (UndoIndex? Table, long Key) _lastRow;
    private int _current;
    private int _lastKept;
    private bool _inTransaction;
    private bool _isPurging;

    public UndoLog(BufferPool pool, UndoSettings settings, bool purges)
    {
        _store = pool.Store;
        _settings = settings;
        _purges = purges;
        _usable = pool.Settings.UsableBytes;
        _file = pool.CreateFile(PageUse.Undo, pool.Settings.Layout);
        _segments = new Segment[pool.Miniature.UndoSegments(settings)];
        _batch = pool.Miniature.PurgeBatch(settings);
        if (!pool.Miniature.IsFullSize)
        {
            _miniature = new UndoMiniature(_store.Context, _store.Cache, settings);
            _store.Cache.Evicting += _ => KeepNextSegment();
        }

        _store.Add(this);
        _store.Context.Background.Add(this);
    }

    public string Pool => "purge";

    /// <summary>
    /// Notes how to take back a write to a row. For an insert, which has no <paramref name="old"/> row, the key is
    /// enough.
    /// </summary>
    public void Record(UndoIndex table, long key, int keySize, Entry? old)
    {
        _lastRow = (table, key);
        ref Segment segment = ref _segments[_current];
        if (!_inTransaction)
        {
            Begin(ref segment);
        }

        _store.Log.Record(keySize + (old?.Length ?? 0));
        segment.Used += old is { } row ? _settings.RowBytes(row.Length) : keySize;
        Change(segment.Page);
        _miniature?.UsePage();
        while (segment.Used > _usable)
        {
            segment.Used -= _usable;

            // Purge keeps up, so a full page is not needed for long enough to be written.
            if (_purges)
            {
                _file.Free(segment.Page);
            }

            segment.Page = _file.Allocate();
            _miniature?.ReplacePage();
        }
    }

    /// <summary>
    /// Queues a marked entry. Before a secondary one can go, its row is read to see that no version needs it.
    /// </summary>
    public void PurgeLater(UndoIndex index, long key, bool isSecondary)
    {
        if (!_purges)
        {
            return;
        }

        _marked.Enqueue(new MarkedEntry(index, key, isSecondary ? _lastRow.Table : null, _lastRow.Key));
        if (_marked.Count >= _batch)
        {
            _isPurging = true;
            _store.Context.Background.Wake();
        }
    }

    public void Commit()
    {
        if (_inTransaction)
        {
            _current = (_current + 1) % _segments.Length;
        }

        _inTransaction = false;
    }

    public bool Work()
    {
        if (!_isPurging || _marked.Count == 0)
        {
            _isPurging = false;
            return false;
        }

        for (int i = 0; i < Slice && _marked.TryDequeue(out MarkedEntry entry); i++)
        {
            entry.Table?.Get(entry.Row, out _);
            entry.Index.Purge(entry.Key);
        }

        return true;
    }

    private void Begin(ref Segment segment)
    {
        _inTransaction = true;
        if (!segment.Exists)
        {
            segment = new Segment
            {
                Exists = true,
                Header = _file.Allocate(),
                Page = _file.Allocate(),
            };
        }

        ReloadAsAtFullSize(segment);
        Change(segment.Header);
        segment.Used += _settings.UndoTransactionOverhead;
        if (_purges)
        {
            _store.Log.Append(_settings.PurgeLogOverhead);
        }
    }

    private void ReloadAsAtFullSize(Segment segment)
    {
        (bool header, bool page) = _miniature?.Begin() ?? default;
        if (header)
        {
            _file.Reload(segment.Header);
        }

        if (page)
        {
            _file.Reload(segment.Page);
        }
    }

    // In a miniature, the segments' pages never leave the pool.
    private void KeepNextSegment()
    {
        _lastKept = (_lastKept + 1) % _segments.Length;
        if (_segments[_lastKept] is { Exists: true } segment)
        {
            _file.Touch(segment.Header);
            _file.Touch(segment.Page);
        }
    }

    private void Change(int page)
    {
        _file.Read(page);
        _file.Modify(page);
    }

    /// <summary>An entry to purge. One in a secondary index also names the table and the row that it is for.</summary>
    private readonly record struct MarkedEntry(UndoIndex Index, long Key, UndoIndex? Table, long Row);

    private struct Segment
    {
        public double Used;
        public int Header;
        public int Page;
        public bool Exists;
    }
}
