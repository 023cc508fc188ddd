using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// The values that are too large for their rows. An update writes a new chain of pages, and the old one stays until it
/// is purged.
/// </summary>
internal sealed class OffPageValues : IPurgeable
{
    /// <summary>What the row keeps: the chain's file, page and offset, and the value's length.</summary>
    public const int PointerSize = 20;

    // A page's header. A page that is not compressed also has a trailer, a length and the next page's number.
    private const int BlockOverhead = 38;
    private const int PageOverhead = BlockOverhead + 16;

    private readonly BufferPool _pool;
    private readonly ValuePages _pages;
    private readonly SpaceMap _map;
    private readonly ZlibSize? _zlib;
    private readonly Codec _codec;
    private readonly int _payload;

    public OffPageValues(BufferPool pool, TableLayout layout, IndexSpec spec, SpaceMap map)
    {
        PagedFile file = pool.CreateFile(PageUse.Heap, layout, spec);
        _pool = pool;
        _map = map;
        _pages = new ValuePages(file, PageCount);
        _codec = layout.HasFixedBlocks && spec.IsCompressible ? layout.PageCompression : Codec.None;
        _zlib = _codec == Codec.None ? null : new ZlibSize(spec, pool.Store.Context.Data, _codec);
        _payload = _zlib is null ? layout.PageSize - PageOverhead : file.StoredSize - BlockOverhead;
    }

    /// <summary>Returns the entry that the row keeps.</summary>
    public Entry Add(Entry value)
    {
        if (!_pool.Store.IsLoading)
        {
            _pool.Store.Context.Steps.Compress(_codec, value.Length);
        }

        _pool.Store.Log.Append(Stored(value.Length));
        _map.Change((int)PageCount(value.Length));
        return new Entry(PointerSize, _pages.Add(value), EntryKind.Reference);
    }

    public Entry Read(Entry pointer) => _pages.Read(pointer.Tag);

    public void Purge(long key)
    {
        _map.Change((int)PageCount(_pages.Peek((uint)key).Length));
        _pages.Free((uint)key);
    }

    public LevelShape Describe()
    {
        double pages = _pool.Miniature.AtFullSize(_pages.Pages);
        return new LevelShape("heap", pages, pages * _pages.StoredSize);
    }

    private int Stored(int length) => (int)(_zlib?.OfValue(length) ?? length);

    private long PageCount(int length) => Size.Units(Stored(length), _payload);
}
