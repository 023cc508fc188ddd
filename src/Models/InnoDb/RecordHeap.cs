namespace IndexSim.Models.InnoDb;

/// <summary>
/// The room that a page has handed out to records. A removed record leaves a hole, which a later one takes if it is the
/// newest hole and is large enough. The rest comes back only when the page is reorganised.
/// </summary>
internal struct RecordHeap
{
    private double _newestHole;

    /// <summary>The bytes of records and holes.</summary>
    public double Bytes { get; private set; }

    /// <summary>The number of records and holes.</summary>
    public int Places { get; private set; }

    /// <summary>A page whose records lie side by side.</summary>
    public static RecordHeap Packed(int records, double bytes) => new() { Places = records, Bytes = bytes };

    // Sizes have fractions, so less than a byte is a rounding error.
    public readonly bool HasWaste(double liveBytes) => Bytes - liveBytes >= 1;

    public void Grow(double size)
    {
        Bytes += size;
        Places++;
    }

    public void LeaveHole(double size) => _newestHole = size;

    public bool TryFillHole(double size, int liveRecords, double liveBytes)
    {
        int holes = Places - liveRecords;
        if (holes <= 0 || size > _newestHole + 0.5)
        {
            return false;
        }

        // The sizes of older holes are not kept. The next is taken to be like a live record.
        _newestHole = (liveBytes + size) / (liveRecords + 1);
        return true;
    }
}
