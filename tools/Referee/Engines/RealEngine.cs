using IndexSim.Core;

namespace IndexSim.Referee.Engines;

/// <summary>
/// A real engine behind the contract of a model, so that a workload drives both alike. Every figure that it gives comes
/// from the engine's counters, its files or the operating system.
/// </summary>
internal abstract class RealEngine : IStore, IDisposable
{
    private readonly RealClient _onlyClient = new(defers: false);

    /// <summary>The engine's name and version, such as "RocksDB 11.8.1".</summary>
    public abstract string Version { get; }

    /// <summary>Whether its CPU time includes the referee's own.</summary>
    public virtual bool IsInProcess => true;

    public abstract IIndex Open(IndexSpec spec);

    public void Load(IDataset dataset, bool compact, CancellationToken cancellation)
    {
        BeginLoad();
        while (dataset.LoadNext())
        {
            cancellation.ThrowIfCancellationRequested();
            EndOperation();
        }

        EndLoad(compact);
    }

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

    /// <summary>For a timed case: makes sure that there are so many clients.</summary>
    public virtual void Connect(int clients)
    {
        if (clients > 1)
        {
            throw RealCase.Unsupported($"The referee times {Version} with one client only.");
        }
    }

    /// <summary>For a timed case: the workload's next calls are this client's.</summary>
    public virtual RealClient Serve(int client) => _onlyClient;

    /// <summary>For a timed case that is being prepared: waits for the background work that is due.</summary>
    public virtual void Settle() { }

    /// <summary>The user and system time so far of all its threads and processes.</summary>
    public virtual Duration CpuTime() => Duration.FromSeconds(Environment.CpuUsage.TotalTime.TotalSeconds);

    /// <summary>The time so far for which it has held writes back, if it counts that.</summary>
    public virtual Duration? TimeStalled() => null;

    /// <summary>The name of the script that gathers its monitoring output, and the arguments that lead to it.</summary>
    public virtual (string Script, string[] Arguments) Monitoring() =>
        throw RealCase.Unsupported($"There is no capture script for {Version}.");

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
