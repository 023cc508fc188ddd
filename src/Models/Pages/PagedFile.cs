using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>A file of numbered pages that are read and changed through the buffer pool. During the load they bypass it.</summary>
public sealed class PagedFile
{
    private readonly BufferPool _pool;
    private readonly Store _store;
    private readonly IFile _file;
    private readonly long _firstId;
    private readonly int _pageSize;
    private readonly Stack<int> _free = new();
    private int[] _frames = [];
    private int _length;

    internal PagedFile(BufferPool pool)
    {
        (_pool, _store, _pageSize) = (pool, pool.Store, pool.Settings.PageSize);
        _file = _store.Context.Files.Create();
        _firstId = _store.Cache.NewIds();
    }

    public int PagesInUse => _length - _free.Count;

    /// <summary>Returns a new page, which is in the pool and dirty.</summary>
    public int Allocate()
    {
        if (!_free.TryPop(out int page))
        {
            page = _length++;
            Arrays.Reserve(ref _frames, _length);
            _file.Extend(Offset(_length));
        }

        _store.Context.Space.Add(_pageSize);
        if (!_store.IsLoading)
        {
            _frames[page] = _store.Cache.Add(_firstId + page, _pageSize);
            _pool.MarkDirty(_frames[page], this, page);
        }

        return page;
    }

    /// <summary>The page can be allocated again. The file does not shrink.</summary>
    public void Free(int page)
    {
        if (IsCached(page))
        {
            _pool.Clean(_frames[page], Cause.Eviction);
            _store.Cache.Remove(_frames[page]);
        }

        _free.Push(page);
        _store.Context.Space.Add(-_pageSize);
    }

    public bool IsCached(int page) => _store.Cache.Holds(_frames[page], _firstId + page);

    public void Read(int page)
    {
        if (!_store.IsLoading)
        {
            _store.Fetch(ref _frames[page], _firstId + page, _file, Offset(page), _pageSize);
        }
    }

    /// <summary>Makes a page dirty, reading it first if it is not in the pool.</summary>
    public void Modify(int page)
    {
        if (_store.IsLoading)
        {
            return;
        }

        if (!IsCached(page))
        {
            Read(page);
        }

        _pool.MarkDirty(_frames[page], this, page);
    }

    internal void Write(int page, Cause cause)
    {
        _store.Context.Steps.Count(Counter.PageWrites);
        _file.Write(Offset(page), _pageSize, cause);
    }

    internal void WriteAll()
    {
        for (int page = 0; page < _length; page++)
        {
            Write(page, Cause.Checkpoint);
        }
    }

    private long Offset(int page) => (long)page * _pageSize;
}
