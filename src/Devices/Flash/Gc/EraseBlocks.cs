namespace IndexSim.Devices.Flash.Gc;

/// <summary>The erase blocks that a drive has used so far, as its GC policy sees them.</summary>
public readonly ref struct EraseBlocks
{
    /// <summary>
    /// Added to the live count of a block that is open or erased, which makes it larger than any other.
    /// </summary>
    internal const int NotSealed = 1 << 30;

    private readonly int[] _livePages;

    internal EraseBlocks(int[] livePages, int count, int pagesPerBlock)
    {
        _livePages = livePages;
        Count = count;
        PagesPerBlock = pagesPerBlock;
    }

    /// <summary>The blocks are numbered from 0 up to this.</summary>
    public int Count { get; }

    public int PagesPerBlock { get; }

    /// <summary>Whether a block is full, and so may be collected.</summary>
    public bool IsSealed(int block) => _livePages[block] < NotSealed;

    public int LivePages(int block) => _livePages[block] % NotSealed;

    /// <summary>The first sealed block with the fewest live pages.</summary>
    public int Emptiest() => Array.IndexOf(_livePages, _livePages.Min());
}
