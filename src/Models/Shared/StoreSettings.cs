using IndexSim.Core;
using IndexSim.Core.Caching;
using IndexSim.Core.Settings;
using IndexSim.Models.MySql;
using IndexSim.Models.Shared.Locking;

namespace IndexSim.Models;

/// <summary>
/// The settings that every engine with a cache and a write-ahead log has. They belong to the store as a whole, and all
/// its indexes share them.
/// </summary>
public abstract record StoreSettings : EngineSettings, IConditionalSettings
{
    [Setting("Whether writes go to a write-ahead log.")]
    public bool Wal { get; init; } = true;

    [Setting("When the log is made durable: never, at each commit (in groups), or on a timer.")]
    public SyncPolicy Sync { get; init; } = SyncPolicy.None;

    [Setting("The time between syncs when sync is interval.", Min = 1e-4)]
    public Duration SyncInterval { get; init; } = Duration.FromSeconds(1);

    [Setting("Log bytes for each key written, beyond the key and value. Assumed.", Unit.Bytes, Max = Size.MiB)]
    public int LogRecordOverhead { get; init; } = 8;

    [Setting("Log bytes for each commit. Assumed.", Unit.Bytes, Max = Size.MiB)]
    public int LogCommitOverhead { get; init; } = 16;

    [Setting(
        "Whether bytes written include the partly filled page that each sync of a log writes. The device gets it in "
            + "any case, and wears. iostat counts it, and an engine's own counters do not."
    )]
    public bool CountsLogPadding { get; init; } = true;

    [Setting("Whether changed rows also go to MySQL's binary log.")]
    public bool Binlog { get; init; }

    [Setting("Whether a commit waits for the binary log to be durable.")]
    public bool SyncBinlog { get; init; }

    [Setting("Which page, block or record leaves the cache.")]
    [Policy(nameof(CustomCachePolicy))]
    public CachePolicy CachePolicy { get; init; } = CachePolicy.Lru;

    /// <summary>A policy that takes the place of <see cref="CachePolicy"/>.</summary>
    public CachePolicySettings? CustomCachePolicy { get; init; }

    [Setting(
        "The share of host.memory that goes to the engine's cache when host.cache is not given. Assumed.",
        Unit.Share
    )]
    public double CacheShare { get; init; } = 1.0 / 3;

    [Setting(
        "The size of the engine's cache when host.cache is not given. By default, its share of memory.",
        Unit.Bytes,
        Kind = FigureKind.Cache
    )]
    public long? CacheSize { get; init; }

    [Setting("Whether files bypass the operating system's cache.")]
    public bool DirectIo { get; init; }

    [Inline]
    public CpuCosts Cpu { get; init; } = new();

    [Inline]
    public LockSettings Locks { get; init; } = new();

    internal CachePolicySettings Replacement => CustomCachePolicy ?? CachePolicySettings.Of(CachePolicy);

    /// <summary>An engine may have its own form of a built-in policy.</summary>
    internal virtual CachePolicySettings ReplacementIn(StoreContext context) => Replacement;

    /// <summary>Whether the policy's next victims can be told from the order of the cache's first queue.</summary>
    internal bool EvictsInOrder => CustomCachePolicy is null && CachePolicy != CachePolicy.Clock;

    internal virtual bool HasOneWriter => false;

    /// <summary>A sync writes whole pages of the log, and the last of them again the next time.</summary>
    internal virtual int LogPageSize => Size.Page;

    public sealed override double CacheShareOfMemory() => CacheShare;

    public sealed override long? ConfiguredCache() => CacheSize;

    public sealed override bool UsesOsCache() => !DirectIo;

    public sealed override CpuCosts ReferenceCpu() => Cpu;

    public sealed override IStore Open(StoreContext context) => new Store(this, context, BuildWithServer);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() => Unused();

    IEnumerable<string> IConditionalSettings.Timed() =>
        [nameof(SyncInterval), nameof(Cpu.RoundTrip), nameof(Cpu.WakeUp), .. LockSettings.Keys, .. Timed()];

    /// <summary>Adds the model's parts to a new store, and returns how to open an index in it.</summary>
    protected abstract Func<IndexSpec, IIndex> Build(Store store);

    private protected virtual IEnumerable<string> Timed() => [];

    private protected virtual IEnumerable<UnusedSettings> Unused()
    {
        if (Sync != SyncPolicy.Interval)
        {
            yield return new("sync is not interval", nameof(SyncInterval));
        }

        if (!Wal)
        {
            yield return new("wal is false", nameof(LogRecordOverhead), nameof(LogCommitOverhead));
        }

        if (!Binlog)
        {
            yield return new("binlog is false", nameof(SyncBinlog));
        }
    }

    private Func<IndexSpec, IIndex> BuildWithServer(Store store)
    {
        if (Binlog)
        {
            BinaryLog.AddTo(store, SyncBinlog);
        }

        return Build(store);
    }
}
