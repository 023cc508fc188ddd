namespace IndexSim.Core;

/// <summary>
/// One engine instance. It owns the cache, the log and background work, and lends them to the indexes that it opens.
/// </summary>
public interface IStore
{
    /// <summary>Key and value bytes a second that writers may add: infinite when all is well, 0 in a stall.</summary>
    double WriteRateLimit => double.PositiveInfinity;

    /// <summary>
    /// How many times shorter a miniature has made the stop that is in force, so that the host can record the wait at
    /// its real length. Null stands for the whole scale, as when writers wait for a flush.
    /// </summary>
    double? StopShrinkage => null;

    /// <summary>Bytes that background work has to write or collect before it has caught up.</summary>
    long Debt => 0;

    /// <summary>Bytes that the workload must write before the store's background work repeats itself.</summary>
    long WriteCycle => 0;

    /// <summary>Whether only one transaction can write at a time.</summary>
    bool HasOneWriter => false;

    IIndex Open(IndexSpec spec);

    /// <summary>
    /// Reports a changed row for a binary log: the bytes of its before and after images, whichever it has.
    /// </summary>
    void LogRow(int bytes) { }

    /// <summary>
    /// Says that the transaction is about to change a row, so that an engine with row locks can make it wait. The
    /// number tells that row of the full system from the others of every table.
    /// </summary>
    void LockRow(long row) { }

    /// <summary>Ends a transaction that wrote.</summary>
    void Commit() { }

    /// <summary>
    /// The writes that follow are the unmeasured load, so only the structure that they leave matters.
    /// </summary>
    void BeginLoad() { }

    /// <summary>Leaves pages clean, the cache cold and no work pending.</summary>
    void EndLoad(bool compact) { }
}
