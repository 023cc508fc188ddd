using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Shared.Checkpointing;

/// <summary>
/// Says when an engine that never overwrites its pages takes a checkpoint: after so much log, or on a timer. When one
/// ends, the log from before its start is freed.
/// </summary>
internal sealed class CheckpointSchedule
{
    private readonly Store _store;
    private readonly ScaledBytes _logSize;
    private long _startedAt;

    public CheckpointSchedule(Store store, long logSize, Duration? interval)
    {
        _store = store;
        _logSize = store.Miniature.RecoveryLog(logSize);
        if (interval is { } period)
        {
            store.Context.Background.Every(store.Miniature.Timer(period), Request);
        }
    }

    /// <summary>Whether a checkpoint should begin, once none is running.</summary>
    public bool IsWanted { get; set; }

    public bool IsRunning { get; private set; }

    public long OldestUnsaved { get; private set; }

    public long WriteCycle => _store.Settings.Wal ? _logSize.Whole : 0;

    public void Commit()
    {
        if (_store.Log.BytesSince(_startedAt) >= _logSize)
        {
            Request();
        }
    }

    public void Request()
    {
        IsWanted = true;
        _store.Context.Background.Wake();
    }

    public void Begin()
    {
        IsWanted = false;
        IsRunning = true;
        _startedAt = _store.Log.Position;
    }

    public void End()
    {
        IsRunning = false;
        OldestUnsaved = _startedAt;
        _store.TrimLog();
    }
}
