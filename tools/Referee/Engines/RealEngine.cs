using IndexSim.Core;

namespace IndexSim.Referee.Engines;

/// <summary>
/// A real engine behind the contract of a model, so that a workload drives both alike. Every figure that it gives comes
/// from the engine's counters, its files or the operating system.
/// </summary>
internal abstract class RealEngine : IStore, IDisposable
{
    /// <summary>The engine's name and version, such as "RocksDB 11.8.1".</summary>
    public abstract string Version { get; }

    public abstract IIndex Open(IndexSpec spec);

    /// <summary>Called once every index is open.</summary>
    public abstract void BeginLoad();

    /// <summary>Leaves pages clean, the cache cold and no work pending.</summary>
    public abstract void EndLoad(bool compact);

    public abstract void Commit();

    /// <summary>
    /// Called after each operation and each loaded row. As in count mode, the jobs that it set off should end here.
    /// </summary>
    public abstract void EndOperation();

    /// <summary>The running totals. They are read at the start and the end of each measured part.</summary>
    public abstract Counters ReadCounters();

    /// <summary>
    /// The cache's misses so far, if they can be read after every operation. Each kind then gets its own figure.
    /// </summary>
    public virtual long? PeekReads() => null;

    /// <summary>
    /// The bytes in use in data files, if they can be found without disturbing the cache. Their mean gives spaceAmp.
    /// </summary>
    public virtual long? PeekSize() => null;

    /// <summary>
    /// The database at the very end, by metric name: <c>databaseSize</c>, and the primary index's <c>structure.*</c>.
    /// It may disturb the cache.
    /// </summary>
    public abstract IReadOnlyDictionary<string, double> Describe();

    public abstract void Dispose();
}

/// <summary>An engine's running totals. One that the engine does not keep is null.</summary>
internal sealed record Counters
{
    /// <summary>Pages, blocks or blobs that the engine's cache missed, in the foreground.</summary>
    public long? Reads { get; init; }

    /// <summary>Pages written back, without doublewrite copies.</summary>
    public long? PageWrites { get; init; }

    /// <summary>Bytes written to data files, doublewrite copies and undo included.</summary>
    public long? DataBytesWritten { get; init; }

    /// <summary>Bytes added to the write-ahead log.</summary>
    public long? LogBytesWritten { get; init; }
}
