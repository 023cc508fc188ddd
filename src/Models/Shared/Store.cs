using IndexSim.Core;
using IndexSim.Core.Time;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;
using IndexSim.Models.Shared.Locking;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models;

/// <summary>
/// What the built-in models share: a cache, a write-ahead log, and admission that any of their parts can close.
/// </summary>
public sealed class Store : IStore
{
    private readonly Func<IndexSpec, IIndex> _open;
    private readonly RowLocks _rowLocks;
    private readonly Steps _steps;
    private readonly bool _unlocksOnceLogged;

    private IStorePart[] _parts = [];

    internal Store(StoreSettings settings, StoreContext context, Func<Store, Func<IndexSpec, IIndex>> build)
    {
        Settings = settings;
        Context = context;
        Miniature = new StoreMiniature(context);
        Cache = new Cache(settings.ReplacementIn(context), () => context.Memory.Cache) { Ghosts = context.Ghosts };
        Reader = new CacheReader(Cache, this);
        CacheLock = LockFor("cacheLock", settings.Locks.CacheLockCpu);
        context.Steps.StatementLock = LockFor("statementLock", settings.Locks.StatementLockCpu);
        LogLock = new LogLock(context, settings.Locks, settings.Wal);
        _rowLocks = new RowLocks(context.Steps);
        _steps = context.Steps;

        // A commit is not decided until it is in the binary log.
        bool waitsForBinlog = settings.Binlog && settings.SyncBinlog;
        _unlocksOnceLogged = settings.Locks.RowLocks == RowLocking.UntilLogged && !waitsForBinlog;
        Log = new WriteAheadLog(this);
        _open = build(this);
    }

    /// <summary>Raised once the load has ended and the cache is empty, as when a server starts.</summary>
    internal event Action? Opened;

    /// <summary>Raised with the bytes of the images of each row that the workload changes.</summary>
    internal event Action<int>? RowChanged;

    public StoreSettings Settings { get; }

    public StoreContext Context { get; }

    public Cache Cache { get; }

    public WriteAheadLog Log { get; }

    public bool IsLoading { get; private set; }

    public double WriteRateLimit
    {
        get
        {
            double limit = double.PositiveInfinity;
            foreach (IStorePart part in _parts)
            {
                double own = part.WriteRateLimit;
                if (own < limit)
                {
                    limit = own;
                }
            }

            return limit;
        }
    }

    public double? StopShrinkage => Array.Find(_parts, static part => part.WriteRateLimit == 0)?.StopShrinkage;

    public bool HasOneWriter => Settings.HasOneWriter;

    public long Debt => _parts.Sum(part => part.Debt);

    public long WriteCycle => _parts.Max(part => part.WriteCycle);

    /// <summary>Bytes that count as written, but are still in the buffer of a log.</summary>
    internal long BufferedBytes => _parts.OfType<AppendLog>().Sum(log => log.Buffered);

    internal StoreMiniature Miniature { get; }

    internal CacheReader Reader { get; }

    internal LogLock LogLock { get; }

    internal ShortLock? CacheLock { get; }

    public void Add(IStorePart part) => _parts = [.. _parts, part];

    public IIndex Open(IndexSpec spec) => _open(spec);

    public void LogRow(int bytes)
    {
        if (!IsLoading)
        {
            RowChanged?.Invoke(bytes);
        }
    }

    public void LockRow(long row)
    {
        if (Settings.Locks.RowLocks != RowLocking.None)
        {
            _rowLocks.Take(row);
        }
    }

    public void Commit()
    {
        _steps.Compute(_steps.Cpu.Commit.Nanoseconds);
        Log.EndTransaction();
        if (_steps.IsTimed)
        {
            LogLock.Commit();
        }

        if (_unlocksOnceLogged)
        {
            _rowLocks.Release();
        }

        foreach (IStorePart part in _parts)
        {
            part.Commit();
        }

        _rowLocks.Release();
    }

    /// <summary>Frees the log up to the oldest change that some part has not yet saved.</summary>
    public void TrimLog()
    {
        long oldest = long.MaxValue;
        foreach (IStorePart part in _parts)
        {
            oldest = Math.Min(oldest, part.OldestUnsaved);
        }

        Log.Trim(oldest);
    }

    public void BeginLoad() => IsLoading = true;

    public void EndLoad(bool compact)
    {
        foreach (IStorePart part in _parts)
        {
            part.EndLoad(compact);
            Context.Background.Drain();
        }

        IsLoading = false;
        Cache.Clear();
        Opened?.Invoke();
    }

    /// <summary>Gets an item that is never dirty into the cache, reading it if it is not there.</summary>
    /// <param name="frame">Where the item's owner keeps its frame number.</param>
    /// <param name="id">The item's id, from <see cref="Cache.NewIds"/>.</param>
    /// <param name="file">The file that holds it.</param>
    /// <param name="offset">Where in the file.</param>
    /// <param name="length">Its size in the file and in the cache.</param>
    /// <returns>Whether it was read.</returns>
    public bool Fetch(ref int frame, long id, IFile file, long offset, int length) =>
        Fetch(ref frame, id, file, offset, length, length);

    /// <summary>
    /// The same for a compressed item, which takes <paramref name="cachedLength"/> bytes once it is in the cache.
    /// </summary>
    public bool Fetch(ref int frame, long id, IFile file, long offset, int length, int cachedLength)
    {
        if (Reader.TryUse(frame, id))
        {
            return false;
        }

        using (Reader.Miss(out frame, id, cachedLength, length))
        {
            file.Read(offset, length);
        }

        return true;
    }

    private ShortLock? LockFor(string name, Duration held) =>
        held > Duration.Zero
            ? new(Context.Background.AddLock(new SerialSection(name)), held.Nanoseconds / Context.Steps.Cpu.Speed)
            : null;
}
