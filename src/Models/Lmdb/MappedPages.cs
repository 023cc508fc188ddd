using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lmdb;

/// <summary>
/// The pages of the mapped file: which are in memory, and which the open transaction has made and so may change. The
/// load counts as one transaction, and bypasses the cache.
/// </summary>
internal sealed class MappedPages
{
    public const int MetaPages = 2;

    private readonly Store _store;
    private readonly int _pageSize;
    private readonly long _firstId;
    private readonly HashSet<RealPage> _dirty = [];
    private int[] _frames = [];

    public MappedPages(Store store, int pageSize)
    {
        _store = store;
        _pageSize = pageSize;
        _firstId = store.Cache.NewIds();
        File = new PageFile(store.Context, pageSize) { Length = MetaPages };
        store.Context.Space.Add(MetaPages * pageSize);
    }

    public PageFile File { get; }

    public FreePages Free { get; } = new();

    /// <summary>The roots are made before the store's load begins, and count as part of it.</summary>
    public bool IsLoading { get; private set; } = true;

    public bool HasDirty => _dirty.Count > 0;

    public bool IsDirty(RealPage page) => IsLoading || _dirty.Contains(page);

    public void Read(int page)
    {
        if (IsDirty(new RealPage(page)) || _store.Reader.TryUse(Frame(page), _firstId + page))
        {
            return;
        }

        using (_store.Reader.Miss(out Frame(page), _firstId + page, _pageSize, _pageSize))
        {
            File.Read(page);
        }
    }

    /// <summary>Returns the first of some adjacent pages, which are dirty.</summary>
    public int Allocate(int count, long twin)
    {
        _store.Context.Space.Add((long)count * _pageSize);
        if (!Free.TryTake(count, out int first))
        {
            first = File.Length;
            File.Length += count;
        }

        MarkDirty(first, count, twin);
        return first;
    }

    public void MarkDirty(int first, int count, long twin)
    {
        for (int page = first; page < first + count && !IsLoading; page++)
        {
            _dirty.Add(new RealPage(page, twin));
        }
    }

    /// <summary>
    /// Frees adjacent pages. Those that no commit has seen are not written, and can be reused at once.
    /// </summary>
    public void Release(int first, int count, long twin)
    {
        _store.Context.Space.Add(-(long)count * _pageSize);
        for (int page = first; page < first + count; page++)
        {
            Free.Give(page, isUnseen: _dirty.Remove(new RealPage(page, twin)));
        }
    }

    /// <summary>Writes the transaction's pages, which leaves them in the cache.</summary>
    public void WriteDirty()
    {
        foreach (RealPage page in _dirty)
        {
            File.Queue(page);
            if (!_store.Cache.Touch(Frame(page.Number), _firstId + page.Number))
            {
                Frame(page.Number) = _store.Cache.Add(_firstId + page.Number, _pageSize);
            }
        }

        File.Write(Cause.Checkpoint);
        _dirty.Clear();
    }

    public void EndLoad()
    {
        File.WriteLoad();
        IsLoading = false;
    }

    private ref int Frame(int page)
    {
        Arrays.Reserve(ref _frames, page + 1);
        return ref _frames[page];
    }
}
