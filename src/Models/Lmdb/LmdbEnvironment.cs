using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// One file and the trees in it. A commit saves the named trees' roots in the main tree, then the free list, writes all
/// dirty pages, and last of all one of the two meta pages, which makes the rest reachable.
/// </summary>
internal sealed class LmdbEnvironment : IStorePart
{
    // LMDB's MDB_MAXKEYSIZE.
    private const int LongestKey = 511;

    // A name is assumed to be this long, and is kept with an MDB_db.
    private const int NameSize = 8;
    private const int TreeRecordSize = 48;

    private readonly Store _store;
    private readonly LmdbSettings _settings;
    private readonly MappedPages _pages;
    private readonly FreeListTree _freeList;
    private readonly List<LmdbTree> _trees = [];
    private LmdbTree? _main;

    public LmdbEnvironment(Store store, LmdbSettings settings)
    {
        _store = store;
        _settings = settings;
        _pages = new MappedPages(store, settings.PageSize);
        _freeList = new FreeListTree(NewTree(sizeof(long)), _pages.Free, settings);
        SyncTimer.AddTo(store, _pages.File.Sync);
    }

    public LmdbTree Open(IndexSpec spec)
    {
        var format = new NodeFormat(_settings, spec.KeySize);
        if (spec.KeySize > LongestKey || 4 * format.ChildBytes > format.Usable)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A key of {spec.KeySize} B is too long. It may have {LongestKey} B, and a page has to hold four."
            );
        }

        if (_main is null && (_settings.NamedDatabases || _trees.Count > 0))
        {
            _main = NewTree(NameSize);
        }

        _trees.Add(
            new LmdbTree(_store.Context, _pages, format, isShrunken: !_store.Miniature.IsFullSize)
            {
                Appends = _settings.Append && !spec.IsSecondary,
                CheckFile = CheckPages,
            }
        );
        return _trees[^1];
    }

    public void Commit()
    {
        if (!_pages.HasDirty)
        {
            return;
        }

        SaveRoots();
        _freeList.Save();
        _pages.WriteDirty();
        bool syncs = _settings.Sync == SyncPolicy.Commit;
        if (syncs)
        {
            _pages.File.Sync();
        }

        _pages.File.WriteStart((int)(_pages.Free.Transaction % MappedPages.MetaPages), Cause.Checkpoint);
        if (syncs && _settings.SyncMeta)
        {
            _pages.File.Sync();
        }

        _pages.Free.BeginTransaction();
    }

    public void EndLoad(bool compact)
    {
        SaveRoots();
        _pages.EndLoad();
    }

    // The engine's own trees are as small in a miniature as they really are.
    private LmdbTree NewTree(int keySize) =>
        new(_store.Context, _pages, new NodeFormat(_settings, keySize), isShrunken: false);

    private void SaveRoots()
    {
        for (int number = 0; number < _trees.Count; number++)
        {
            if (_trees[number].IsChanged)
            {
                _main?.Put(number, new Entry(TreeRecordSize, 0));
                _trees[number].IsChanged = false;
            }
        }
    }

    private void CheckPages()
    {
        IEnumerable<int> inTrees = _trees.Append(_main).Append(_freeList.Tree).SelectMany(tree => tree?.Pages() ?? []);
        IEnumerable<int> all = Enumerable.Range(MappedPages.MetaPages, _pages.File.Length - MappedPages.MetaPages);
        Invariant.Require(
            inTrees.Concat(_pages.Free.All()).Order().SequenceEqual(all),
            "every page is in one tree, or free"
        );
    }
}
