using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Shared.Logs;

/// <summary>
/// Appends are buffered, and a thread of the log's own writes them out: in large requests as they pile up, or at once
/// if someone wants them durable. Every commit that is waiting by then shares the sync, which is group commit.
/// </summary>
internal sealed class AppendLog : IWorker, IStorePart
{
    // Assumed. Writers wait when this much has not been written.
    private const long BufferSize = 64 * Size.MiB;

    private readonly Steps _steps;
    private readonly Background _background;
    private readonly Cause _cause;
    private readonly bool _syncsCommits;
    private readonly bool _countsPadding;
    private readonly int _syncUnit;
    private readonly ScaledBytes _chunk;
    private readonly long _backlogWithChunk;
    private readonly ScaledBytes _bufferSize;
    private readonly Watermark _syncWanted;
    private readonly Watermark _durable;
    private readonly Queue<LogSegment> _unwritten = new();
    private long _written;
    private long _syncStarted;
    private long _heldFrom = long.MaxValue;

    public AppendLog(Store store, Cause cause, SyncPolicy? ownPolicy = null)
    {
        _steps = store.Context.Steps;
        _background = store.Context.Background;
        _cause = cause;
        SyncPolicy sync = ownPolicy ?? store.Settings.Sync;
        _syncsCommits = sync == SyncPolicy.Commit && cause != Cause.LogGc;
        _countsPadding = store.Settings.CountsLogPadding || cause is not (Cause.Wal or Cause.Binlog);
        _syncUnit = cause == Cause.Wal ? store.Settings.LogPageSize : Size.Page;

        // What piles up between two commits is as much at any scale.
        _chunk = _syncsCommits && store.Context.HasClock ? new(Size.StreamRequest) : store.Miniature.LogChunk;

        // A page more than a chunk holds a whole chunk, wherever in its page the last write ended.
        _backlogWithChunk = (long)Math.Ceiling(_chunk.Value) + Size.Page;
        _bufferSize = store.Miniature.LogBuffer(BufferSize);
        _syncWanted = _background.NewSignal();
        _durable = _background.NewWatermark();
        _background.Add(this);
        store.Add(this);
        if (sync == SyncPolicy.Interval)
        {
            // A sync takes as long in a miniature as it really does, so this timer does not shrink.
            _background.Every(store.Settings.SyncInterval, () => _syncWanted.Raise(Position));
        }
    }

    public string Pool => "logWriter";

    public long Position { get; private set; }

    /// <summary>The segment that takes appends, or null if the last one was sealed.</summary>
    public LogSegment? Head { get; private set; }

    public long Buffered => Position - _written;

    public double WriteRateLimit => Backlog > _bufferSize ? 0 : double.PositiveInfinity;

    private ScaledBytes Backlog => new(Math.Min(Position, _heldFrom) - _written);

    private bool HasChunkToWrite => Math.Min(Position, _heldFrom) - _written >= _backlogWithChunk;

    public void Open(LogSegment segment)
    {
        Head = segment;
        _unwritten.Enqueue(segment);
    }

    /// <summary>
    /// Keeps what lies from this position on in memory, where it may still change. Only a sync writes it.
    /// </summary>
    public void HoldFrom(long position)
    {
        _heldFrom = position;
        bool freesSegment = _unwritten.TryPeek(out LogSegment? oldest) && oldest.IsSealed && oldest.End <= position;
        if (HasChunkToWrite || freesSegment)
        {
            _background.Wake();
        }
    }

    public void Append(int bytes) => Append(bytes, _cause);

    public void Append(int bytes, Cause cause)
    {
        LogSegment head = Head!;
        long end = Position + bytes;
        head.Bytes += bytes;
        head.End = end;
        Position = end;
        _steps.Tally[cause] += bytes;
        if (HasChunkToWrite)
        {
            _background.Wake();
        }
    }

    public void Seal()
    {
        Head!.IsSealed = true;
        Head = null;

        // A sync may have written all of it already, and its owner may then reuse it at once.
        DropWritten();
        _background.Wake();
    }

    public void Commit()
    {
        if (_syncsCommits && Position > _durable.Position)
        {
            _steps.Raise(_syncWanted, Position);
            _steps.Wait(new Token(_durable, Position));
        }
    }

    public bool Work()
    {
        if (_syncWanted.Position > _syncStarted)
        {
            Sync();
            return true;
        }

        if (!_unwritten.TryPeek(out LogSegment? segment))
        {
            return false;
        }

        long ready = segment.Bytes - Math.Max(0, segment.End - _heldFrom);
        bool isWhole = segment.IsSealed && ready == segment.Bytes;
        if (!isWhole && new ScaledBytes(ready - segment.Written) < _chunk)
        {
            return false;
        }

        long from = StartOfPage(segment.Written);
        long limit = isWhole ? ready : StartOfPage(ready);
        long to = Math.Min(from + _steps.Slice, limit);
        segment.File.WriteStream(from, (int)(to - from), cause: null);
        Advance(segment, to, written: to - from);
        DropWritten();
        return true;
    }

    private static long StartOfPage(long offset) => offset / Size.Page * Size.Page;

    private void Sync()
    {
        // Later records belong to operations that have been applied but have not reached their commit yet.
        _syncStarted = _syncWanted.Position;
        LogSegment? last = null;
        foreach (LogSegment segment in _unwritten)
        {
            last = segment;
            long to = segment.Bytes - Math.Max(0, segment.End - _syncStarted);
            if (segment.Written < to)
            {
                long from = segment.Written / _syncUnit * _syncUnit;
                long length = Size.RoundUp(to, _syncUnit) - from;
                segment.File.Write(from, (int)length, cause: null);
                Advance(segment, to, length);
            }
        }

        DropWritten();
        last?.File.Sync();
        _steps.Raise(_durable, _syncStarted);
    }

    // Appended bytes are counted already. A partly filled page is padded, and written again once it has more in it.
    private void Advance(LogSegment segment, long to, long written)
    {
        long padding = written - (to - segment.Written);
        if (_countsPadding)
        {
            _steps.Tally[_cause] += padding;
        }
        else
        {
            _steps.Count(Counter.DeviceBytesWritten, -padding);
        }

        _written += to - segment.Written;
        segment.Written = to;
    }

    // Others may be waiting to collect a segment, so they are woken.
    private void DropWritten()
    {
        while (_unwritten.TryPeek(out LogSegment? oldest) && oldest.IsOnDevice)
        {
            _unwritten.Dequeue();
            _background.Wake();
        }
    }
}
