namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>A run of bytes in the file.</summary>
internal readonly record struct Extent(long Address, int Size)
{
    public long End => Address + Size;
}

/// <summary>A table of free extents with a fixed number of places, in order of size.</summary>
internal sealed class FreeList(int capacity)
{
    // GNU dbm's IGNORE_SIZE: a smaller remainder is not worth a place.
    private const int LargestForgotten = 4;

    private readonly List<Extent> _extents = [];

    public int Capacity => capacity;

    public int Count => _extents.Count;

    public bool IsFull => Count >= capacity;

    public static bool IsWorthKeeping(Extent extent) => extent.Size > LargestForgotten;

    public void Add(Extent extent, bool joinsNeighbours)
    {
        if (joinsNeighbours)
        {
            extent = JoinNeighbours(extent);
        }

        _extents.Insert(PlaceOf(extent.Size), extent);
    }

    /// <summary>Takes the smallest extent that is large enough.</summary>
    public Extent? TakeBestFit(int size)
    {
        int place = PlaceOf(size);
        return place < Count ? TakeAt(place) : null;
    }

    /// <summary>Takes an extent by its place, counted from the smallest.</summary>
    public Extent TakeAt(int place)
    {
        Extent extent = _extents[place];
        _extents.RemoveAt(place);
        return extent;
    }

    private int PlaceOf(int size)
    {
        int place = 0;
        while (place < Count && _extents[place].Size < size)
        {
            place++;
        }

        return place;
    }

    private Extent JoinNeighbours(Extent extent)
    {
        for (int place = Count - 1; place >= 0; place--)
        {
            Extent other = _extents[place];
            if (other.End == extent.Address || extent.End == other.Address)
            {
                _extents.RemoveAt(place);
                extent = new Extent(Math.Min(extent.Address, other.Address), extent.Size + other.Size);
            }
        }

        return extent;
    }
}
