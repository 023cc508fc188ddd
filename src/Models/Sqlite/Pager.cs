using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;
using IndexSim.Models.Sqlite.Journals;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// The cache of pages, after SQLite's pcache1.c. Dirty pages stay in it until their transaction commits, at the cost of
/// the clean ones. If they and the held pages nearly fill it, each new page spills an old dirty one, that is, writes it
/// early. The load bypasses the cache.
/// </summary>
internal sealed class Pager
{
    /// <summary>The file's first page.</summary>
    public const int Header = 0;

    // This is n90pct.
    private const double MostPinnedShare = 0.9;

    private static readonly List<int> NoPages = [];

    private readonly int _pageSize;
    private readonly SqliteMiniature _miniature;
    private readonly IJournal _journal;
    private readonly Cache _clean;
    private readonly CacheReader _reader;
    private readonly long _firstId;
    private readonly DirtyPages _dirty = new();
    private readonly long _mostPinned;
    private readonly bool _countsCommits;
    private int[] _frames = [];
    private long _dirtyBytesInCache;

    // The roots are made before the store's load begins.
    private bool _isLoading = true;

    public Pager(Store store, SqliteSettings settings)
    {
        StoreContext context = store.Context;
        _pageSize = settings.PageSize;
        _miniature = new SqliteMiniature(context);
        File = new PageFile(context, _pageSize);
        _journal = settings.HasLog ? new PageLog(store, settings, File) : new RollbackJournal(store, settings, File);
        long unused = _miniature.UnusedCache(_pageSize);
        _clean = new Cache(settings.Replacement, () => context.Memory.Cache - unused - _dirtyBytesInCache)
        {
            Ghosts = context.Ghosts,
        };
        _reader = new CacheReader(_clean, store);
        _firstId = _clean.NewIds();
        Held = new HeldPages(context.Steps);
        _mostPinned = (long)(MostPinnedShare * Math.Floor(_miniature.AtFullSize(context.Memory.Cache) / _pageSize));

        // Other connections learn of a commit from the log or, failing that, from a counter in the header.
        _countsCommits = !settings.HasLog && !settings.ExclusiveLock;
    }

    public PageFile File { get; }

    public HeldPages Held { get; }

    /// <inheritdoc cref="IJournal.Checkpoints"/>
    public double? Checkpoints => _journal.Checkpoints;

    /// <summary>Which of each page's twins the running call uses.</summary>
    public long Twin { get; set; }

    public void EndLoad()
    {
        File.WriteLoad();
        _isLoading = false;
    }

    public void Read(int page)
    {
        if (_isLoading || _dirty.Touch(_miniature.CachedTwin(page)) || _reader.TryUse(Frame(page), _firstId + page))
        {
            return;
        }

        MakeRoom();
        using (_reader.Miss(out Frame(page), _firstId + page, _pageSize, _pageSize))
        {
            if (!_journal.TryRead(new RealPage(page, Twin)))
            {
                File.Read(page);
            }
        }
    }

    /// <summary>Changes a page that has been read.</summary>
    public void Write(int page) => MarkDirty(new RealPage(page, Twin), hasOldContents: true);

    /// <summary>Changes a page whose old contents are of no use, and so are neither read nor journalled.</summary>
    public void Create(int page)
    {
        if (!_isLoading && !_clean.Holds(Frame(page), _firstId + page))
        {
            MakeRoom();
        }

        MarkDirty(new RealPage(page, Twin), hasOldContents: false);
    }

    /// <summary>Reads and changes a page of which the real file too has only one, such as the header.</summary>
    public void WriteShared(int page)
    {
        Read(page);
        MarkDirty(new RealPage(page), hasOldContents: true);
    }

    public void Commit()
    {
        if (_dirty.Count == 0)
        {
            return;
        }

        if (_countsCommits)
        {
            WriteShared(Header);
        }

        _dirty.MakeAllReady();
        while (TryCleanOldest(NoPages) is { } page)
        {
            _journal.Add(page);
        }

        _journal.Commit();
    }

    private ref int Frame(int page)
    {
        Arrays.Reserve(ref _frames, page + 1);
        return ref _frames[page];
    }

    private void MarkDirty(RealPage page, bool hasOldContents)
    {
        if (_isLoading || _dirty.Touch(page))
        {
            return;
        }

        _dirty.Add(page, needsSync: _journal.BeforeChange(page, hasOldContents));
        long id = _firstId + page.Number;
        bool isCached = _clean.Holds(Frame(page.Number), id);
        if (page == _miniature.CachedTwin(page.Number))
        {
            _dirtyBytesInCache += _pageSize;
            if (isCached)
            {
                _clean.Remove(Frame(page.Number));
            }
        }
        else if (!isCached && !_dirty.Touch(_miniature.CachedTwin(page.Number)))
        {
            Frame(page.Number) = _clean.Add(id, _pageSize);
        }
    }

    // Held pages are used again, so that they are the last to leave.
    private void MakeRoom()
    {
        List<int> held = Held.List();
        int pinned = _dirty.Count;
        foreach (int page in held)
        {
            pinned += _clean.Touch(Frame(page), _firstId + page) ? 1 : 0;
        }

        if (pinned >= _mostPinned)
        {
            Spill(held);
        }
    }

    private void Spill(List<int> held)
    {
        RealPage? oldest = TryCleanOldest(held);
        if (oldest is null && _dirty.MakeAllReady())
        {
            _journal.PrepareSpills();
            oldest = TryCleanOldest(held);
        }

        if (oldest is { } page)
        {
            _journal.Spill(page);
        }
    }

    private RealPage? TryCleanOldest(List<int> held)
    {
        if (_dirty.TryRemoveOldest(held) is not { } page)
        {
            return null;
        }

        if (page == _miniature.CachedTwin(page.Number))
        {
            _dirtyBytesInCache -= _pageSize;
            Frame(page.Number) = _clean.Add(_firstId + page.Number, _pageSize);
        }

        return page;
    }
}
