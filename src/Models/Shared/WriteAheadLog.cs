using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A store's write-ahead log. Its segments are deleted once every change in them has been saved elsewhere.
/// </summary>
public sealed class WriteAheadLog
{
    // PostgreSQL's wal_segment_size.
    private const long RealSegment = 16 * Size.MiB;

    private readonly Store _store;
    private readonly AppendLog _log;
    private readonly long _segmentSize;
    private readonly Queue<LogSegment> _segments = new();
    private readonly Stack<LogSegment> _spare = new();
    private long _committed;

    internal WriteAheadLog(Store store)
    {
        _store = store;
        _log = new AppendLog(store, Cause.Wal);
        _segmentSize = Math.Max(store.Context.Scale.ShrinkToPages(RealSegment), Scale.PagesPerFile * Size.Page);
    }

    /// <summary>Bytes logged so far.</summary>
    public long Position => _log.Position;

    /// <summary>Logs a change that takes this many bytes to describe.</summary>
    public void Record(int bytes) => Append(bytes + _store.Settings.LogRecordOverhead);

    internal void Append(int bytes)
    {
        if (!_store.Settings.Wal || _store.IsLoading)
        {
            return;
        }

        if (_log.Head is null)
        {
            LogSegment segment = _spare.TryPop(out LogSegment? spare)
                ? spare
                : new LogSegment(_store.Context.Files.Create(FileKind.Log));
            _segments.Enqueue(segment);
            _log.Open(segment);
        }

        _log.Append(bytes);
        if (_log.Head!.Bytes >= _segmentSize)
        {
            _log.Seal();
            _store.TrimLog();
        }
    }

    internal void EndTransaction()
    {
        if (Position > _committed)
        {
            Append(_store.Settings.LogCommitOverhead);
            _committed = Position;

            // The call that hands the records to the operating system.
            _store.Context.Steps.Compute(_store.Context.Steps.Cpu.IoCall.Nanoseconds);
        }
    }

    internal void Trim(long position)
    {
        while (_segments.TryPeek(out LogSegment? oldest) && oldest.IsOnDevice && oldest.End <= position)
        {
            oldest.Clear();
            _spare.Push(_segments.Dequeue());
        }
    }
}
