namespace IndexSim.Core;

/// <summary>
/// Bytes in use in a store's data files. The write-ahead log, undo and free pages are not among them.
/// </summary>
public sealed class SpaceGauge
{
    private long _peak;

    public long Bytes { get; private set; }

    public void Add(long bytes)
    {
        Bytes += bytes;
        _peak = Math.Max(_peak, Bytes);
    }

    /// <summary>The most that was in use since the last call.</summary>
    public long TakePeak()
    {
        long peak = _peak;
        _peak = Bytes;
        return peak;
    }
}
