using IndexSim.Core;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>
/// Hands out the bytes of a GNU dbm file. A request tries its bucket's short list of free extents, then the list in the
/// file's header, and then takes whole blocks at the end of the file. What is left over goes back to a list. When the
/// header's list is full, half of it is put aside in the file, on a stack.
/// </summary>
internal sealed class FileSpace(GdbmSettings settings, SpaceGauge gauge)
{
    /// <summary>GNU dbm's BUCKET_AVAIL.</summary>
    public const int ExtentsPerBucket = 6;

    private const int HeaderFields = 56;
    private const int ListEntrySize = 16;

    // A bucket trades with the header when its list is under a third or over two thirds full.
    private const int FewestInBucket = ExtentsPerBucket / 3;
    private const int MostInBucket = ExtentsPerBucket - FewestInBucket;

    private readonly FreeList _header = new((settings.BlockSize - HeaderFields) / ListEntrySize);
    private readonly Stack<(Extent Place, List<Extent> Extents)> _putAside = new();

    /// <summary>The file's length. It never shrinks.</summary>
    public long Length { get; private set; }

    /// <summary>Whether the header has to be written.</summary>
    public bool IsHeaderChanged { get; set; }

    public Extent Allocate(FreeList bucket, int size)
    {
        Extent found = bucket.TakeBestFit(size) ?? TakeFromHeader(size);
        Free(bucket, new Extent(found.Address + size, found.Size - size));
        return found with { Size = size };
    }

    public void Free(FreeList bucket, Extent extent)
    {
        if (!FreeList.IsWorthKeeping(extent))
        {
            return;
        }

        if (extent.Size >= settings.BlockSize || settings.CentralFreeList || bucket.IsFull)
        {
            AddToHeader(extent, settings.CoalesceFreeSpace);
        }
        else
        {
            bucket.Add(extent, settings.CoalesceFreeSpace);
        }

        if (IsHeaderChanged)
        {
            TradeWithHeader(bucket);
        }
    }

    /// <summary>Takes whole blocks at the end of the file.</summary>
    public Extent Grow(int size)
    {
        var blocks = new Extent(Length, (int)Size.RoundUp(size, settings.BlockSize));
        Length = blocks.End;
        gauge.Add(blocks.Size);
        return blocks;
    }

    private Extent TakeFromHeader(int size)
    {
        if (_header.Count <= _header.Capacity / 2 && _putAside.Count > 0)
        {
            TakeBack();
        }

        IsHeaderChanged = true;
        return _header.TakeBestFit(size) ?? Grow(size);
    }

    private void AddToHeader(Extent extent, bool joinsNeighbours)
    {
        if (_header.IsFull)
        {
            PutHalfAside();
        }

        _header.Add(extent, joinsNeighbours);
        IsHeaderChanged = true;
    }

    private void TradeWithHeader(FreeList bucket)
    {
        if (bucket.Count < FewestInBucket && _header.Count > 0)
        {
            bucket.Add(_header.TakeAt(_header.Count - 1), settings.CoalesceFreeSpace);
        }

        while (bucket.Count > MostInBucket && !_header.IsFull)
        {
            _header.Add(bucket.TakeAt(0), settings.CoalesceFreeSpace);
        }
    }

    // Every other extent goes, so that both halves keep all sizes.
    private void PutHalfAside()
    {
        int size = (_header.Capacity * ListEntrySize / 2) + (2 * ListEntrySize);
        Extent found = _header.TakeBestFit(size) ?? Grow(size);
        List<Extent> extents = [];
        for (int place = 1; place < _header.Count; place++)
        {
            extents.Add(_header.TakeAt(place));
        }

        _putAside.Push((found with { Size = size }, extents));
        var rest = new Extent(found.Address + size, found.Size - size);
        if (FreeList.IsWorthKeeping(rest))
        {
            _header.Add(rest, settings.CoalesceFreeSpace);
        }
    }

    private void TakeBack()
    {
        (Extent place, List<Extent> extents) = _putAside.Pop();
        foreach (Extent extent in extents)
        {
            AddToHeader(extent, joinsNeighbours: true);
        }

        AddToHeader(place, joinsNeighbours: true);
    }
}
