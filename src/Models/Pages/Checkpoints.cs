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
    public ScaledBytes Distance { get; }

    /// <summary>Counts checkpoints, from 1 for the one that ends the load.</summary>
    public int Number { get; private set; } = 1;

    private double Progress => Math.Max(_log.BytesSince(_startedAt) / Distance, (double)_ticks / _ticksPerInterval);

    private bool IsBehindSchedule => _written * _settings.CheckpointSpread <= _pages * Progress;

    /// <summary>
    /// Whether the oldest dirty page, given by its place in the order of dirtying and its log position, should be
    /// written now.
    /// </summary>
    public bool Wants(long order, long since) =>
        order < _overdueUpTo
        || (order < _upTo && IsBehindSchedule)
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
        if (writesAll)
        {
            _overdueUpTo = _upTo;
            _upTo = _pool.Dirtied;
            _pages = _pool.DirtyPages;
            _written = 0;
            _ticks = 0;
            _pool.Store.Context.Background.Wake();
        }
    }

    private void Tick()
    {
        _ticks++;
        if (_ticks == _ticksPerInterval)
        {
            Start(writesAll: true);
        }
        else if (_pool.IsCheckpointDue)
        {
            _pool.Store.Context.Background.Wake();
        }
    }
}
