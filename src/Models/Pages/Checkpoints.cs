using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Pages;

/// <summary>Decides when dirty pages must be written so that the log behind them can go.</summary>
internal sealed class Checkpoints
{
    // Assumed: a spread checkpoint that follows the clock in this many steps is as good as smooth.
    private const int SpreadTicks = 256;

    private readonly BufferPool _pool;
    private readonly PageSettings _settings;
    private readonly WriteAheadLog _log;
    private readonly int _ticksPerInterval;
    private int _ticks;
    private long _startedAt;

    // The running checkpoint covers the pages whose place in the order of dirtying is below _upTo.
    private long _upTo;
    private long _overdueUpTo;
    private int _pages;
    private int _written;
    private Action? _beginElsewhere;

    public Checkpoints(BufferPool pool)
    {
        StoreContext context = pool.Store.Context;
        _pool = pool;
        _settings = pool.Settings;
        _log = pool.Store.Log;
        LogSize = pool.Store.Miniature.RecoveryLog(_settings.LogSizeFor(context.Data));
        Distance = (LogSize * _settings.CheckpointAge).Truncate();
        _ticksPerInterval = _settings.CheckpointSpread > 0 ? SpreadTicks : 1;
        if (_settings.CheckpointInterval is { } interval)
        {
            context.Background.Every(pool.Store.Miniature.Timer(interval / _ticksPerInterval), Tick);
        }
    }

    public ScaledBytes LogSize { get; }

    /// <summary>The log bytes from one checkpoint to the next.</summary>
    public ScaledBytes Distance { get; private set; }

    /// <summary>Whether a thread with an order of its own writes the pages.</summary>
    public bool IsHandedOver => _beginElsewhere is not null;

    /// <summary>Counts checkpoints, from 1 for the one that ends the load.</summary>
    public int Number { get; private set; } = 1;

    private double Progress => Math.Max(_log.BytesSince(_startedAt) / Distance, (double)_ticks / _ticksPerInterval);

    /// <summary>Leaves the pages of each full checkpoint to a thread with an order of its own.</summary>
    /// <param name="begin">Tells the thread that one has begun.</param>
    /// <param name="distance">The log bytes between two checkpoints.</param>
    public void HandOver(Action begin, ScaledBytes distance)
    {
        _beginElsewhere = begin;
        Distance = distance;
    }

    /// <summary>Whether a full checkpoint that has done this many of its pages should do another now.</summary>
    public bool IsBehind(int done, int pages) => done * _settings.CheckpointSpread <= pages * Progress;

    /// <summary>
    /// Whether the oldest dirty page, given by its place in the order of dirtying and its log position, should be
    /// written now.
    /// </summary>
    public bool Wants(long order, long since) =>
        order < _overdueUpTo
        || (order < _upTo && IsBehind(_written, _pages))
        || (!_settings.FullCheckpoints && _log.BytesSince(since) > Distance);

    public void Cleaned(long order)
    {
        if (order < _upTo)
        {
            _written++;
        }
    }

    public void StartIfDue()
    {
        if (_log.BytesSince(_startedAt) > Distance)
        {
            Start(_settings.FullCheckpoints);
        }
    }

    public void Start(bool writesAll)
    {
        Number++;
        _startedAt = _log.Position;
        if (!writesAll)
        {
            return;
        }

        _ticks = 0;
        _pool.Store.Context.Background.Wake();
        if (_beginElsewhere is not null)
        {
            _beginElsewhere();
            return;
        }

        _overdueUpTo = _upTo;
        _upTo = _pool.Dirtied;
        _pages = _pool.DirtyPages;
        _written = 0;
    }

    private void Tick()
    {
        _ticks++;
        if (_ticks == _ticksPerInterval)
        {
            Start(writesAll: true);
        }
        else if (IsHandedOver || _pool.IsCheckpointDue)
        {
            _pool.Store.Context.Background.Wake();
        }
    }
}
