using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models;

/// <summary>
/// A store's write-ahead log. Its segments are deleted once every change in them has been saved elsewhere.
/// </summary>
public sealed class WriteAheadLog
{
    // PostgreSQL's wal_segment_size.
    private const long SegmentSize = 16 * Size.MiB;

    private readonly Store _store;
    private readonly RotatingLog _log;
    private readonly Steps _steps;
    private readonly bool _isOn;
    private readonly int _recordOverhead;
    private readonly int _commitOverhead;
    private long _committed;

    internal WriteAheadLog(Store store)
    {
        _store = store;
        _steps = store.Context.Steps;
        _isOn = store.Settings.Wal;
        _recordOverhead = store.Settings.LogRecordOverhead;
        _commitOverhead = store.Settings.LogCommitOverhead;
        _log = new RotatingLog(store, new AppendLog(store, Cause.Wal), store.Miniature.WalSegment(SegmentSize));
    }

    /// <summary>Bytes logged so far.</summary>
    public long Position => _log.Position;

    /// <summary>Logs a change that takes this many bytes to describe.</summary>
    public void Record(int bytes) => Append(bytes + _recordOverhead);

    internal void Append(int bytes)
    {
        if (!_isOn || _store.IsLoading)
        {
            return;
        }

        bool isSegmentFull = _log.Append(bytes);
        if (isSegmentFull)
        {
            _store.TrimLog();
        }
    }

    internal void EndTransaction()
    {
        if (Position > _committed)
        {
            Append(_commitOverhead);
            _committed = Position;

            // The call that hands the records to the operating system.
            _steps.Compute(_steps.Cpu.IoCall.Nanoseconds);
        }
    }

    /// <summary>How much has been logged since a position.</summary>
    internal ScaledBytes BytesSince(long position) => new(Position - position);

    internal void Trim(long position)
    {
        while (_log.TryDeleteOldest(position)) { }
    }
}
